//! The host imports, for the interpreter. `stdlib/host.osr` says what each does.

use std::alloc::{self, Layout};
use std::ffi::{CStr, OsStr, OsString};
use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, IntoRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::{sync::LazyLock, time::Instant};

/// The program's arguments, and a way to find the call that it is making.
type Caller<'a> = (&'a [OsString], &'a dyn Fn() -> String);

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// # Safety
/// The arguments must be what the import's declaration asks for.
#[expect(unsafe_op_in_unsafe_fn, reason = "the arguments are pointers")]
pub unsafe fn call(import: &str, args: &[u64], (arguments, site): Caller) -> io::Result<u64> {
    let pointer = |index: usize| args[index] as *mut u8;
    let size = || args[args.len() - 1] as usize;
    let layout = |index: usize| Layout::from_size_align(args[index] as usize, 16).expect("a size");
    let bytes = |index: usize| std::slice::from_raw_parts_mut(pointer(index), size());
    let path = |index: usize| OsStr::from_bytes(CStr::from_ptr(pointer(index).cast()).to_bytes());
    let file = || ManuallyDrop::new(File::from_raw_fd(args[0] as i32));
    let give = |text: &[u8]| bytes(args.len() - 2).write(text).map(|_| text.len() as u64);
    match import {
        "allocate" => return Ok(alloc::alloc(layout(0)) as u64),
        "allocate_zeroed" => return Ok(alloc::alloc_zeroed(layout(0)) as u64),
        "reallocate" => return Ok(alloc::realloc(pointer(0), layout(1), size()) as u64),
        "release" => alloc::dealloc(pointer(0), layout(1)),
        "copy" => pointer(0).copy_from(pointer(1), size()),
        "fill" => bytes(0).fill(args[1] as u8),
        "compare" => return Ok(Ord::cmp(bytes(0), bytes(1)) as u64),
        "exit" => std::process::exit(args[0] as i32),
        "backtrace" => return give(site().as_bytes()),
        "argument" => {
            let argument = arguments.get(args[0] as usize);
            return argument.map_or(Ok(!0), |arg| give(arg.as_bytes()));
        }
        "read" => return Ok(file().read(bytes(1))? as u64),
        "write" => return Ok(file().write(bytes(1))? as u64),
        "close" => drop(ManuallyDrop::into_inner(file())),
        "is_terminal" => return Ok(file().is_terminal().into()),
        "rename" => fs::rename(path(0), path(1))?,
        "remove" => fs::remove_file(path(0)).or_else(|_| fs::remove_dir(path(0)))?,
        "read_link" => return give(fs::read_link(path(0))?.as_os_str().as_bytes()),
        "process_id" | "hash_seed" => return Ok(std::process::id().into()),
        "open" => {
            let (mode, mut options) = (args[1], OpenOptions::new());
            let (reads, writes) = (mode == 0 || mode == 4, mode > 0);
            options.read(reads).write(writes).append(mode == 3);
            options.create(writes).create_new(mode == 2);
            options.truncate(mode == 1).mode(args[2] as u32);
            return Ok(options.open(path(0))?.into_raw_fd() as u64);
        }
        "status" => {
            let found = fs::metadata(path(0))?;
            let fields = [found.mode().into(), found.size(), found.dev(), found.ino()];
            pointer(1).cast::<[u64; 4]>().write(fields)
        }
        "list" => {
            let mut names = Vec::new();
            for entry in fs::read_dir(path(0))? {
                names.extend([entry?.file_name().as_bytes(), b"\0"].concat());
            }
            return give(&names);
        }
        "clock" => return Ok(START.elapsed().as_nanos() as u64),
        _ => unreachable!("lowering admits only the shim's imports"),
    }
    Ok(0)
}
