//! Runs programs in turns, and measures them.

use std::{
    env,
    error::Error,
    process::{Command, Stdio},
    time::Instant,
};

use wait4::Wait4;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The argument with which the benchmark starts itself as a launcher.
pub const LAUNCH: &str = "--launch";

/// Commands that start together, and the megabytes that they get through between them.
#[derive(Clone)]
pub struct Runner {
    pub name: String,
    pub commands: Vec<Vec<String>>,
    pub megabytes: f64,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    pub memory: f64,
}

/// A child's peak memory counts its parent's at the start, so each is started by a small process
/// of its own. That prints the child's seconds, its CPU seconds and its megabytes.
pub fn launch(words: &[String]) -> Result<()> {
    let start = Instant::now();
    let ended =
        Command::new(&words[0]).args(&words[1..]).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    if !matches!(ended.status.code(), Some(0 | 1)) {
        return Err(format!("{} failed: {}", words.join(" "), ended.status).into());
    }
    let (wall, usage) = (start.elapsed(), ended.rusage);
    println!("{} {} {}", wall.as_secs_f64(), (usage.utime + usage.stime).as_secs_f64(), usage.maxrss as f64 / 1e6);
    Ok(())
}

impl Runner {
    /// What its first command prints.
    pub fn output(&self) -> Result<Vec<u8>> {
        output(&Vec::from_iter(self.commands[0].iter().map(String::as_str)))
    }

    fn run(&self) -> Result<Cost> {
        let launcher = env::current_exe()?;
        let spawn = |words| Command::new(&launcher).arg(LAUNCH).args(words).stdout(Stdio::piped()).spawn();
        let mut cost = Cost { cpu: 0.0, wall: 0.0, memory: 0.0 };
        for child in self.commands.iter().map(spawn).collect::<std::io::Result<Vec<_>>>()? {
            let printed = String::from_utf8(child.wait_with_output()?.stdout)?;
            let figures: Vec<f64> = printed.split_whitespace().flat_map(str::parse).collect();
            let [wall, cpu, memory] = figures[..] else { return Err(format!("{} failed", self.name).into()) };
            cost = Cost { cpu: cost.cpu + cpu, wall: cost.wall.max(wall), memory: cost.memory.max(memory) };
        }
        Ok(cost)
    }
}

/// Each runner's median times and most memory.
pub fn in_turns(runners: &[Runner], rounds: usize) -> Result<Vec<Cost>> {
    let mut costs = vec![Vec::new(); runners.len()];
    for _ in 0..rounds {
        for (runner, costs) in runners.iter().zip(&mut costs) {
            costs.push(runner.run()?);
        }
    }
    let sum_up = |costs: &Vec<Cost>| {
        let ranked = |figure: fn(&Cost) -> f64, rank: usize| {
            let mut figures: Vec<_> = costs.iter().map(figure).collect();
            *figures.select_nth_unstable_by(rank, f64::total_cmp).1
        };
        let [cpu, wall] = [|cost: &Cost| cost.cpu, |cost: &Cost| cost.wall].map(|time| ranked(time, rounds / 2));
        Cost { cpu, wall, memory: ranked(|cost| cost.memory, rounds - 1) }
    };
    Ok(costs.iter().map(sum_up).collect())
}

/// Prints each runner's speed by `time`, and as a multiple of the first's.
pub fn report(title: &str, runners: &[Runner], rounds: usize, time: fn(Cost) -> f64) -> Result<()> {
    println!("\n| {title} | seconds | MB/s | speed | peak MB |\n|---|--:|--:|--:|--:|");
    let costs = in_turns(runners, rounds)?;
    let base = runners[0].megabytes / time(costs[0]);
    for (runner, &cost) in runners.iter().zip(&costs) {
        let speed = runner.megabytes / time(cost);
        println!("| {} | {:.3} | {speed:.1} | {:.3} | {:.0} |", runner.name, time(cost), speed / base, cost.memory);
    }
    Ok(())
}

/// Prints each runner's time, where there is no peer to hold it to.
pub fn report_times(title: &str, runners: &[Runner], rounds: usize) -> Result<()> {
    println!("\n| {title} | seconds | peak MB |\n|---|--:|--:|");
    for (runner, cost) in runners.iter().zip(in_turns(runners, rounds)?) {
        println!("| {} | {:.2} | {:.0} |", runner.name, cost.wall, cost.memory);
    }
    Ok(())
}

pub fn works(words: &[&str]) -> bool {
    Command::new(words[0]).args(&words[1..]).output().is_ok_and(|output| output.status.success())
}

pub fn output(words: &[&str]) -> Result<Vec<u8>> {
    Ok(Command::new(words[0]).args(&words[1..]).output()?.stdout)
}
