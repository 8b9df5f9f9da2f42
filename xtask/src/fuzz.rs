//! Runs the fuzzer in `fuzz/`, which is libFuzzer with no sanitiser: the code has no `unsafe`, so faults are panics.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, cargo, command, root};

const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";
/// It goes on after a fault, so that one run finds several.
const LIMITS: &str = "-timeout=10 -rss_limit_mb=1024 -fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1";

pub fn run(chosen: &[String], seconds: u32) -> Result<()> {
    // With a target named, build scripts are built without the counters.
    let (host, folder) = (command("rustc", "--print host-tuple").read()?, root().join("target/fuzz"));
    let mut build = cargo("build --release --locked --manifest-path fuzz/Cargo.toml --target");
    build.arg(&host).arg("--target-dir").arg(&folder).env("RUSTFLAGS", COVERAGE).run()?;
    let fuzzer = folder.join(host).join("release/wayfolk-fuzz");
    let names = command(&fuzzer, "").env_remove("WAYFOLK_FUZZ").read()?;
    let unknown = chosen.iter().find(|&name| names.lines().all(|known| known != name));
    unknown.map_or(Ok(()), |name| None.context(format!("there is no target {name}; choose from:\n{names}")))?;

    let mut faults = 0;
    for name in names.lines().filter(|name| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name)) {
        faults += fuzz(&fuzzer, name, &folder.join(name), seconds)?;
    }
    ensure!(faults == 0, "there are {faults} faults in {}/*/faults", folder.display());
    Ok(())
}

/// It gives the number of inputs that made a fault.
fn fuzz(fuzzer: &Path, name: &str, folder: &Path, seconds: u32) -> Result<usize> {
    let (corpus, faults, seeds) = (folder.join("corpus"), folder.join("faults"), root().join("fuzz/seeds").join(name));
    _ = fs::remove_dir_all(&faults);
    [&corpus, &faults].into_iter().try_for_each(fs::create_dir_all)?;
    let mut run = command(fuzzer, &format!("{LIMITS} -max_total_time={seconds} -artifact_prefix=../faults/ ."));
    run.args(seeds.exists().then_some(seeds)).current_dir(corpus).env("WAYFOLK_FUZZ", name).status()?;
    let is_fault = |file: &fs::DirEntry| !file.file_name().to_string_lossy().starts_with("slow-unit");
    Ok(fs::read_dir(faults)?.flatten().filter(is_fault).count())
}
