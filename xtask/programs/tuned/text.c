#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    const char *names[] = {"alder", "birch", "cedar", "hazel", "osier"};
    long len = 0, capacity = 64, total = 0, osiers = 0;
    char *text = malloc(capacity), *lines, *fields;
    for (long index = 0; index < 1200000; index++) {
        if (len + 64 > capacity) text = realloc(text, capacity *= 2);
        len += sprintf(text + len, "%s,%ld,%ld\n", names[index % 5], index, index * 7919 % 1000);
    }
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        osiers += !strcmp(strtok_r(line, ",", &fields), "osier");
        for (char *field; (field = strtok_r(NULL, ",", &fields));) total += strtol(field, NULL, 10);
    }
    printf("%ld %ld %ld\n", len, osiers, total);
}
