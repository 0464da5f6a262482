//! The rules of the generic ELF specification and of each processor's supplement.

use crate::Processor;
use osier_tests::is_installed;
use pretty_assertions::assert_eq;

impl Processor {
    /// Makes `NAME.o`, `NAME.a` and `NAME.so`.
    fn other(&self, name: &str, text: &str, flags: &str) {
        self.tree.write(&format!("{name}.c"), text);
        self.shell(&format!(
            "gcc -c -fPIC {flags} {name}.c; ar rc {name}.a {name}.o; gcc -shared {name}.o -o {name}.so"
        ));
    }

    /// What has code reach a library's data directly.
    fn near_data(&self) -> &str {
        if self.is_native { "" } else { "-fno-pie" }
    }

    #[track_caller]
    fn refuses(&self, text: &str, flags: &str, links: &str, why: &str) {
        let errors = self.answer(text, flags, links);
        assert!(errors.contains(why), "{errors}");
    }

    #[track_caller]
    fn is_well_formed(&self) {
        if is_installed("eu-elflint") {
            assert_eq!("No errors\n", self.shell("eu-elflint --gnu-ld answer"));
        }
    }
}

#[test]
fn a_hidden_reference_takes_nothing_from_a_library_and_a_weak_one_no_member() {
    let user = |attributes: &str| {
        format!(
            "extern int value __attribute__(({attributes}));
            int answer(void) {{ int *volatile place = &value; return place ? *place : 0; }}"
        )
    };
    let hidden = user("visibility(\"hidden\")");
    for each in Processor::each() {
        each.other("one", "int value = 1;", "");
        each.other("two", "int value = 2;", "");
        each.refuses(&hidden, "", "one.so", "has hidden it from shared");
        assert_eq!("2\n", each.answer(&hidden, "", "one.so two.a"));
        assert!(each.shell("nm answer").contains(" d value\n"));
        each.is_well_formed();
        assert_eq!("1\n", each.answer(&user("weak"), "", "two.a one.so"));
        let both = user("weak, visibility(\"hidden\")");
        assert_eq!("0\n", each.answer(&both, "", "one.so two.a"));
    }
}

#[test]
fn a_copy_or_a_common_symbol_keeps_its_alignment() {
    let user = "extern char first, copied[]; char before, common[8] __attribute__((aligned(1024)));
        int answer(void) { char *volatile a = copied, *volatile b = common; return first + ((long)a | (long)b) % 1024; }";
    let library = "char first = 1, copied[8] __attribute__((aligned(1024))) = {1};
        int guarded __attribute__((visibility(\"protected\"))) = 1;";
    for each in Processor::each() {
        each.other("library", library, "");
        each.other("larger", "char common[64];", "-fcommon");
        let flags = format!("-fcommon {}", each.near_data());
        assert_eq!("1\n", each.answer(user, &flags, "larger.o library.so"));
        let user = "extern int guarded; int answer(void) { return guarded; }";
        each.refuses(user, &flags, "library.so", "`guarded` cannot be moved");
        assert_eq!("1\n", each.answer(user, "-fPIC", "library.so"));
    }
}

#[test]
fn sections_of_one_name_are_one_list_and_follow_what_they_describe() {
    let user = r#"const int first __attribute__((section("list"), used)) = 1;
        extern int __start_list[], __stop_list[];
        __asm__(".section .text.a,\"ax\"; a: nop; .section .text.b,\"axG\",%progbits,pair; b: nop;"
            ".section .text.c,\"ax\"; c: nop; .section .rodata.d,\"aG\",%progbits,pair; d: .long 0;"
            ".section list,\"ao\",%progbits,c; .long 9; .section list,\"ao\",%progbits,b; .long 3;"
            ".section list,\"ao\",%progbits,a; .long 2; .data; .balign 8; roots: .quad a, d; .text");
        extern void *volatile roots[] __attribute__((visibility("hidden")));
        int answer(void) {
            int digits = !roots[0];
            for (int *each = __start_list; each < __stop_list; each++) digits = digits * 10 + *each;
            return digits;
        }"#;
    for each in Processor::each() {
        each.other(
            "more",
            "int last __attribute__((section(\"list\"))) = 4;",
            "",
        );
        assert_eq!("2314\n", each.answer(user, "", "more.o"));
    }
}

#[test]
fn the_first_constructors_run_before_those_of_libraries() {
    let user = "extern int order; static void first(void) { order = order * 10 + 1; }
        void (*listed)(void) __attribute__((section(\".preinit_array\"))) = first;
        int answer(void) { return order; }";
    let library = "int order; __attribute__((constructor)) static void second(void) { order = order * 10 + 2; }";
    for each in Processor::each() {
        each.other("library", library, "");
        for links in ["library.so", "library.o"] {
            assert_eq!("12\n", each.answer(user, "", links));
            each.is_well_formed();
        }
    }
}

#[test]
fn thread_local_zeros_take_no_room_in_the_file() {
    let user = "__thread char zeros[1 << 22] __attribute__((aligned(256))); __thread int one = ONE;
        __asm__(\".tls_common common, 4, 4\"); extern __thread int common;
        int answer(void) { char *volatile at = zeros; return one + ++common * 10 + at[99999] + (long)at % 256; }";
    for each in Processor::each() {
        assert_eq!("10\n", each.answer(user, "-DONE=0", "c"));
        assert_eq!("11\n", each.answer(user, "-DONE=1", "c"));
        each.shell("test $(wc -c < answer) -lt 1000000");
        each.is_well_formed();
    }
}

#[test]
fn a_library_sees_an_indirect_function_at_the_programs_address_for_it() {
    let user = "static int seven(void) { return 7; } static void *choose(void) { return seven; }
        int chosen(void) __attribute__((ifunc(\"choose\"))); int (*seen(void))(void);
        int answer(void) { return seen()() + 10 * (seen() == chosen); }";
    for each in Processor::each() {
        let library = "int chosen(void); void *seen(void) { return chosen; }";
        each.other("library", library, "");
        assert_eq!("17\n", each.answer(user, "", "library.so"));
    }
}

#[test]
fn an_object_may_ask_for_a_version() {
    let library = "int a(void) { return 1; } int b(void) { return 2; }
        __asm__(\".symver a, f@OLD; .symver b, f@@NEW\");";
    let user =
        "int old(void), new(void), f(void); __asm__(\".symver old, f@OLD; .symver new, f@NEW\");
        int answer(void) { return old() * 100 + new() * 10 + f(); }";
    for each in Processor::each() {
        each.tree.write("library.c", library);
        each.tree.write("versions", "OLD {}; NEW {};");
        each.shell("gcc -shared -fPIC library.c -Wl,--version-script=versions -o library.so");
        assert_eq!("122\n", each.answer(user, "", "library.so"));
        let user = user.replace("@OLD", "@NONE");
        each.refuses(&user, "", "library.so", "`f@NONE` is not defined");
    }
}

#[test]
fn a_librarys_folder_is_never_read_as_a_list_or_a_variable() {
    let user = "int f(void); int answer(void) { return f(); }";
    for each in Processor::each() {
        each.other("f", "int f(void) { return 3; }", "");
        each.shell("for to in a:b '$LIB'; do mkdir $to; gcc -shared f.o -Wl,-soname,f.so -o $to/f.so; done");
        assert_eq!("3\n", each.answer(user, "", "a:b/f.so"));
        each.refuses(user, "", "'$LIB/f.so'", "would replace the `$LIB`");
    }
}

#[test]
fn what_could_not_work_is_refused() {
    let fixed = "extern char place[] __attribute__((visibility(\"hidden\")));
        int answer(void) { return (long)place; }";
    let both = r#"__asm__(".section .both,\"awx\"; .globl answer; answer: ret");"#;
    for each in Processor::each() {
        each.other("fixed", "__asm__(\".globl place; .set place, 42\");", "");
        each.refuses(fixed, "", "fixed.o", "`place` is at a fixed address");
        each.refuses(both, "", "", ".both would be both written and run");
        each.shell("echo 'int main() {}' | gcc -xc - -o program.so");
        each.refuses(fixed, "", "program.so", "it is a program");
    }
}

#[test]
fn the_rarer_relocations_give_what_the_usual_ones_do() {
    // Each leaves in the first register the address of `table[1]`, or that of `own[1]`.
    let x64 = [
        (
            "table",
            "lea _GLOBAL_OFFSET_TABLE_(%%rip), %0; mov table@GOT(%0), %0; add $8, %0",
        ),
        (
            "table",
            "lea table-8(%%rip), %0; mov $table@SIZE, %k1; add %1, %0",
        ),
        (
            "table",
            "movabs $table@SIZE-8, %0; lea table(%%rip), %1; add %1, %0",
        ),
        ("own", "movabs $own@TPOFF+8, %0; add %%fs:0, %0"),
    ];
    let slots = "adrp %1, _GLOBAL_OFFSET_TABLE_; add %1, %1, :lo12:_GLOBAL_OFFSET_TABLE_";
    let arm64 = [
        (
            "table",
            "adrp %0, :got:table+8; ldr %0, [%0, :got_lo12:table+8]",
        ),
        ("table", "SLOTS; ldr %0, [%1, :gotoff_lo15:table+8]"),
        (
            "table",
            "SLOTS; movz %0, :gotoff_g1:table+8; movk %0, :gotoff_g0_nc:table+8; ldr %0, [%1, %0]",
        ),
        (
            "table",
            "adr %1, .; movz %0, :prel_g1:table+12; movk %0, :prel_g0_nc:table+16; add %0, %0, %1",
        ),
        ("own", "ldr %0, :gottprel:own+8; THREAD"),
        (
            "own",
            "SLOTS; movz %0, :gottprel_g1:own+8; movk %0, :gottprel_g0_nc:own+8; ldr %0, [%1, %0]; THREAD",
        ),
        (
            "own",
            "movz %0, :tprel_g2:own+8; movk %0, :tprel_g1_nc:own+8; movk %0, :tprel_g0_nc:own+8; THREAD",
        ),
        (
            "own",
            "movz %0, :tprel_g1:own-70000; movk %0, :tprel_g0_nc:own-70000; add %0, %0, 17, lsl 12; add %0, %0, 376; THREAD",
        ),
        ("own", "mrs %0, tpidr_el0; ldr %0, [%0, :tprel_lo12:own+8]"),
    ];
    for each in Processor::each() {
        let ways: &[_] = if each.is_native { &x64 } else { &arm64 };
        let checks = String::from_iter(ways.iter().enumerate().map(|(index, (name, code))| {
            let code = code
                .replace("SLOTS", slots)
                .replace("THREAD", "mrs %1, tpidr_el0; add %0, %0, %1");
            format!("__asm__ volatile(\"{code}\" : \"=r\"(a), \"=r\"(b) :: \"memory\"); wrong |= (a != {name} + 1) << {index};\n")
        }));
        let user = format!(
            "void *table[2]; __thread void *own[2];
            int answer(void) {{ void **a, **b; int wrong = 0; own[1] = own + 1; {checks} return wrong; }}"
        );
        assert_eq!("0\n", each.answer(&user, "", "c"));
    }
}

#[test]
fn an_aarch64_object_says_which_of_its_bytes_are_code() {
    for each in Processor::each().into_iter().filter(|each| !each.is_native) {
        let library = "@export fn text() -> *const u8 { \"wxyzwxyz\".as_ptr() }";
        each.tree.write("text.osr", library);
        let listing = each.shell("emit obj text.osr; aarch64-linux-gnu-objdump -d text.o");
        let from_function = listing.split_once("text.text>:").unwrap().1;
        assert!(from_function.contains("\tret"), "{from_function}");
        assert!(listing.contains(".word\t0x7a797877"), "{from_function}");
    }
}

#[test]
fn each_form_of_archive_gives_its_members() {
    let user = "int helper(void); int answer(void) { return helper(); }";
    for each in Processor::each() {
        each.other("part", "int helper(void) { return 7; }", "");
        let mut ways = vec![
            "cp part.o a_name_too_long_for_its_field.o; ar rc made.a a_name_*.o",
            "cp part.o fifteen_chars.o; ar rcT made.a fifteen_chars.o",
            "cp part.o \"$(printf 'caf\\351 x.o')\"; ar rcT made.a caf*.o",
            "ar rcT made.a part.a",
        ];
        if is_installed("llvm-ar") {
            ways.push("SYM64_THRESHOLD=1 llvm-ar rc made.a part.o; grep -q SYM64 made.a");
        }
        for way in ways {
            each.shell(&format!("rm -f made.a; {way}"));
            assert_eq!("7\n", each.answer(user, "", "made.a"), "{way}");
        }
    }
}

#[test]
fn a_relocation_may_be_narrow_or_empty_but_must_fit() {
    for each in Processor::each() {
        let user = |value: i32| {
            format!(
                "__asm__(\".data; narrow: .short 0; .reloc narrow, BFD_RELOC_16, {value}; \
                    .reloc ., BFD_RELOC_NONE, answer; .text\");
                extern unsigned short narrow __attribute__((visibility(\"hidden\")));
                int answer(void) {{ return narrow; }}"
            )
        };
        assert_eq!("65535\n", each.answer(&user(65535), "", ""));
        each.refuses(&user(65536), "", "", "is out of reach");
    }
}

#[test]
fn another_version_of_elf_is_refused() {
    for each in Processor::each() {
        each.other("part", "int answer(void) { return 7; }", "");
        each.shell("printf '\\2' | dd of=part.o bs=1 seek=6 conv=notrunc status=none");
        each.refuses("", "", "part.o", "version 1 of ELF");
    }
}
