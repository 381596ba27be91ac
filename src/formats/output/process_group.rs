//! Other programs that must not outlive this one.

use std::{
    io,
    process::{Child, Command},
};

/// A child process and any that it starts. On Unix they are killed when this is dropped, or when a signal ends the
/// command. Elsewhere the caller must kill the child.
pub(crate) struct ProcessGroup {
    #[cfg(unix)]
    leader: rustix::process::Pid,
}

#[cfg(unix)]
impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, ProcessGroup)> {
        use std::os::unix::process::CommandExt;

        #[cfg(feature = "cli")]
        let mut groups = super::signals::process_groups();
        let child = command.process_group(0).spawn()?;
        let leader = rustix::process::Pid::from_child(&child);
        #[cfg(feature = "cli")]
        groups.push(leader);
        Ok((child, ProcessGroup { leader }))
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        _ = rustix::process::kill_process_group(self.leader, rustix::process::Signal::KILL);
        #[cfg(feature = "cli")]
        super::signals::process_groups().retain(|&leader| leader != self.leader);
    }
}

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, ProcessGroup)> {
        Ok((command.spawn()?, ProcessGroup {}))
    }
}
