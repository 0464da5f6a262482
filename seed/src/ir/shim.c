/* What the seed's C needs: the IR's arithmetic, and the host imports on POSIX. */
#define _POSIX_C_SOURCE 200809L
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef uint64_t W;
/* These may name any bytes at any address. tcc knows neither attribute, and assumes as much. */
#define ANYWHERE __attribute__((may_alias, aligned(1)))
typedef int8_t ANYWHERE I8; typedef int16_t ANYWHERE I16; typedef int32_t ANYWHERE I32; typedef int64_t ANYWHERE I64;
typedef uint8_t ANYWHERE U8; typedef uint16_t ANYWHERE U16; typedef uint32_t ANYWHERE U32; typedef W ANYWHERE U64, Ptr;
typedef union { uint32_t u32; W u64; float f32; double f64; } Cell;

static W trap(W kind, W a, W b);
static void enter(void);
/* The latest position in the user's code that could panic. */
static const char *site = "";

#define BOUNDS(index, length) if (index >= length) trap(3, index, length)
static float F32(W bits) { Cell cell; cell.u32 = (uint32_t)bits; return cell.f32; }
static double F64(W bits) { Cell cell; cell.u64 = bits; return cell.f64; }
static W bits_F32(float x) { Cell cell; cell.f32 = x; return cell.u32; }
static W bits_F64(double x) { Cell cell; cell.f64 = x; return cell.u64; }

static W mul_high(W a, W b) {
  W low = (a & 0xffffffff) * (b & 0xffffffff), cross = (a >> 32) * (b & 0xffffffff) + (low >> 32);
  W other = (a & 0xffffffff) * (b >> 32) + (cross & 0xffffffff);
  return (a >> 32) * (b >> 32) + (cross >> 32) + (other >> 32);
}
/* Narrow operands cannot overflow 64 bits, so their result is checked against its own range. */
static W fit(W result, W overflowed, int width, int sign) {
  if (width < 64) overflowed = (result + ((W)sign << (width - 1))) >> width;
  return overflowed ? trap(0, 0, 0) : result;
}
static W Add(W a, W b, int width, int sign) { return fit(a + b, a + b < a, width, sign); }
static W Sub(W a, W b, int width, int sign) { return fit(a - b, a < b, width, sign); }
static W Mul(W a, W b, int width, int sign) {
  W r = a * b, high = mul_high(a, b);
  if (sign) high += (r >> 63) - (a >> 63) * b - (b >> 63) * a;
  return fit(r, high, width, sign);
}
/* `Add` and `Sub` serve every type but `int`. */
static W AddInt(W a, W b) { W r = a + b; return ((a ^ r) & (b ^ r)) >> 63 ? trap(0, 0, 0) : r; }
static W SubInt(W a, W b) { W r = a - b; return ((a ^ b) & (a ^ r)) >> 63 ? trap(0, 0, 0) : r; }
static W Div(W a, W b, int width, int sign, int checked) {
  if (b == 0) return checked ? trap(1, 0, 0) : 0;
  if (sign && (I64)b == -1) return checked ? Mul(a, b, width, sign) : 0 - a;
  return sign ? (W)((I64)a / (I64)b) : a / b;
}
static W Rem(W a, W b, int width, int sign, int checked) { return b || checked ? a - Div(a, b, width, sign, checked) * b : 0; }
static W count(W b, int width, int checked) { return checked && b >= (W)width ? trap(2, 0, 0) : b % width; }
static W Shl(W a, W b, int width, int sign, int checked) { (void)sign; return a << count(b, width, checked); }
static W Shr(W a, W b, int width, int sign, int checked) {
  b = count(b, width, checked);
  return sign && a >> 63 ? ~(~a >> b) : a >> b;
}
static W LeadingZeros(W a) { W n = 64; for (; a; a >>= 1) n--; return n; }
static W CountOnes(W a) { W n = 0; for (; a; a &= a - 1) n++; return n; }
static W ByteSwap(W a) { W b = 0, n = 8; for (; n--; a >>= 8) b = b << 8 | (a & 255); return b; }
static W TrailingZeros(W a) { W n = 64; for (; a; a <<= 1) n--; return n; }
static W saturate(double x, int width, int sign) {
  W most = ~(W)0 >> (64 - width + sign);
  double limit = ldexp(1, width - sign);
  if (x >= limit) return most;
  if (!sign) return x >= 1 ? (W)x : 0;
  return x <= -limit ? ~most : x == x ? (W)(int64_t)x : 0;
}

static char **arguments;
static W outcome(int64_t result) { return (W)(result < 0 ? -errno : result); }
/* Writes what fits of the text, and gives its whole length. */
static W give(const char *text, W buffer, W capacity) {
  W length = strlen(text);
  memcpy((void *)buffer, text, length < capacity ? length : capacity);
  return length;
}
static W host_allocate(W size) { return (W)malloc(size); }
static W host_allocate_zeroed(W size) { return (W)calloc(size, 1); }
static W host_reallocate(W block, W size, W wanted) { (void)size; return (W)realloc((void *)block, wanted); }
static W host_release(W block, W size) { (void)size; free((void *)block); return 0; }
static W host_copy(W to, W from, W size) { if (size) memmove((void *)to, (void *)from, size); return 0; }
static W host_fill(W to, W byte, W size) { if (size) memset((void *)to, (int)byte, size); return 0; }
static W host_compare(W a, W b, W size) { return size ? (W)(int64_t)memcmp((void *)a, (void *)b, size) : 0; }
static W host_exit(W status) { _exit((int)status); }
static W host_backtrace(W buffer, W capacity) { return give(site, buffer, capacity); }
static W host_argument(W index, W buffer, W capacity) { return arguments[index] ? give(arguments[index], buffer, capacity) : ~(W)0; }
static W host_read(W file, W buffer, W size) { return outcome(read((int)file, (void *)buffer, size)); }
static W host_write(W file, W buffer, W size) { return outcome(write((int)file, (void *)buffer, size)); }
static W host_close(W file) { return outcome(close((int)file)); }
static W host_is_terminal(W file) { return (W)isatty((int)file); }
static W host_rename(W from, W to) { return outcome(rename((char *)from, (char *)to)); }
static W host_remove(W path) { return outcome(remove((char *)path)); }
static W host_read_link(W path, W buffer, W capacity) { return outcome(readlink((char *)path, (char *)buffer, capacity)); }
static W host_process_id(void) { return (W)getpid(); }
static W host_hash_seed(void) { return (W)getpid(); }
static W host_open(W path, W mode, W permissions) {
  int flags[] = {O_RDONLY, O_WRONLY | O_CREAT | O_TRUNC, O_WRONLY | O_CREAT | O_EXCL, O_WRONLY | O_CREAT | O_APPEND, O_RDWR | O_CREAT};
  return outcome(open((char *)path, flags[mode] | O_CLOEXEC, (mode_t)permissions));
}
static W host_status(W path, W out) {
  struct stat s;
  if (stat((char *)path, &s) < 0) return outcome(-1);
  memcpy((void *)out, (W[]){s.st_mode, (W)s.st_size, s.st_dev, s.st_ino}, 32);
  return 0;
}
static W host_list(W path, W buffer, W capacity) {
  DIR *folder = opendir((char *)path);
  W used = 0;
  if (!folder) return outcome(-1);
  for (struct dirent *entry; (entry = readdir(folder));) {
    W size = strlen(entry->d_name) + 1;
    if (used + size <= capacity) memcpy((void *)(buffer + used), entry->d_name, size);
    used += size;
  }
  closedir(folder);
  return used;
}
static W host_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (W)now.tv_sec * 1000000000 + (W)now.tv_nsec;
}

int main(int argc, char **argv) {
  (void)argc;
  arguments = argv;
  signal(SIGPIPE, SIG_IGN);
  enter();
}

