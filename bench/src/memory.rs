//! The peak memory of reading and baking a level, measured in a process that does nothing else. It needs Linux.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wayfolk::BakeSettings;

use crate::inputs::Data;

pub fn peak_megabytes(data: &Data, level: &str) -> Result<f64> {
    let mut child = Command::new(std::env::current_exe()?);
    let output =
        child.args(["--peak-memory-of", level, "--data"]).arg(data.folder()?).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the process that bakes {level} failed");
    Ok(String::from_utf8(output.stdout)?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

/// Prints the peak resident size, in KiB.
pub fn bake_and_print_peak(data: &Data, level: &str) -> Result<()> {
    let mesh = wayfolk::bake(&data.level(level)?, &BakeSettings::default())?;
    ensure!(mesh.view().polygon_count() > 0, "{level} baked to nothing");
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!("{}", peak.context("the system reports no peak memory")?);
    Ok(())
}
