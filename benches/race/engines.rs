//! The race of `adli analyse`: two engines against one, and adli's own share of the work.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{
    input::Input,
    measure::{Result, report},
};

const JOB: &str = "analyse -q --nodes 20000 --limit 10";

pub fn race(input: &Input, rounds: usize) -> Result<()> {
    let runners = [1, 2].map(|engines| input.adli(&format!("{JOB} -j {engines}")));
    report("Wall time", &runners, rounds, |cost| cost.wall)?;
    println!("\nadli's own share of the CPU time: {:.1}%", 100.0 * own_share(&runners[1].commands[0])?);
    Ok(())
}

/// Linux keeps a process's own time apart from its children's, until it is waited for.
fn own_share(words: &[String]) -> Result<f64> {
    let mut child = Command::new(&words[0]).args(&words[1..]).stdout(Stdio::null()).spawn()?;
    let status = loop {
        let status = fs::read_to_string(format!("/proc/{}/stat", child.id()))?;
        match status.rsplit_once(") Z ") {
            Some((_, figures)) => break figures.to_owned(),
            None => thread::sleep(Duration::from_millis(100)),
        }
    };
    child.wait()?;
    let ticks: Vec<f64> = status.split(' ').skip(10).take(4).flat_map(str::parse).collect();
    let [user, system, engines_user, engines_system] = ticks[..] else { return Err("no times are given".into()) };
    Ok((user + system) / (user + system + engines_user + engines_system))
}
