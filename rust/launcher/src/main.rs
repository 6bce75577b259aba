//! What `cargo xtask` starts. Cargo builds xtask either in silence or with a line for every crate,
//! so this program, which needs no crate and is ready at once, says what the wait is for.

use std::env;
use std::io;
use std::process::{Command, ExitCode};

fn main() -> io::Result<ExitCode> {
    let xtask = format!("xtask{}", env::consts::EXE_SUFFIX);
    if !env::current_exe()?.with_file_name(xtask).exists() {
        eprintln!("Compiling the build tool.");
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--quiet", "--package", "xtask", "--"]);
    hand_over(cargo.args(env::args_os().skip(1)))
}

/// Whoever stops this process then stops xtask.
#[cfg(unix)]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    let code = command.status()?.code();
    let code = code.and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
