//! Runs a child process and measures it.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

#[derive(Debug)]
pub struct Measured {
    pub wall: Duration,
    /// The largest resident size of the child or any one of its descendants. Linux starts the count from
    /// the heap that the caller has resident at the fork.
    pub peak_bytes: u64,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `command` to its end. Any exit status but 0 is an error that quotes the child's standard error.
pub fn measure(command: &mut Command) -> Result<Measured> {
    let program = command.get_program().display().to_string();
    // Files, unlike pipes, never fill while nobody reads them.
    let capture = || tempfile::tempfile().context("cannot create a temporary file");
    let (stdout, stderr) = (capture()?, capture()?);
    command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    // The hook also makes the spawn a true fork: after a vfork, the child's peak would start at this process's.
    // SAFETY: `prctl` is a bare system call.
    unsafe {
        command.pre_exec(|| {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    let start = Instant::now();
    let child = command
        .spawn()
        .with_context(|| format!("cannot run {program}"))?;
    let (status, peak_bytes) = wait(child.id())?;
    let wall = start.elapsed();
    let (stdout, stderr) = (read_back(stdout)?, read_back(stderr)?);
    ensure!(
        status.success(),
        "{program} failed ({status})\n{}",
        stderr.trim_end()
    );
    Ok(Measured {
        wall,
        peak_bytes,
        stdout,
        stderr,
    })
}

fn wait(child: u32) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers outlive the call.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    while unsafe { libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64 * 1024))
}

/// The processor time, in the system and out of it, of all the children that have been waited for.
pub fn time_of_children() -> Duration {
    // SAFETY: `rusage` is plain integers, and the pointer outlives the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
        .iter()
        .sum()
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
