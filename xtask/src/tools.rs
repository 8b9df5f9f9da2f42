//! Finds or installs what the commands need: Rust targets, Debian packages and npm packages.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, cargo, command, root};

pub const WASM: &str = "wasm32-unknown-unknown";
pub const ARM64: &str = "aarch64-unknown-linux-gnu";

/// The toolchain to take from conda-forge: the oldest that Wayfolk supports.
const CONDA_RUST: &str = "1.94.0";

pub fn cross_build(target: &str) -> Result<Command> {
    cross_cargo("build", target)
}

/// One of Cargo's tasks for `target`, in a toolchain that has it.
///
/// That is the usual toolchain if it has the target or rustup can add it, and otherwise a set from conda-forge.
pub fn cross_cargo(task: &str, target: &str) -> Result<Command> {
    let prefix = cache_folder()?.join("rust-cross");
    let conda_rustc = prefix.join("bin/rustc");
    let is_in_conda = has_target(&conda_rustc, target);
    let is_usual = has_target(Path::new("rustc"), target)
        || (!is_in_conda
            && command("rustup", "target add").arg(target).works()
            && has_target(Path::new("rustc"), target));

    let mut build = if is_usual {
        cargo(task)
    } else {
        if !is_in_conda {
            let packages = ["rust".to_owned(), format!("rust-std-{WASM}"), format!("rust-std-{ARM64}")];
            let mut create = command("micromamba", "create --yes --quiet --channel conda-forge --prefix");
            create.arg(&prefix).args(packages.map(|package| format!("{package}={CONDA_RUST}")));
            create.run().with_context(|| format!("the target {target} needs either rustup or micromamba"))?;
        }
        let mut build = command(prefix.join("bin/cargo"), task);
        let path = env::var_os("PATH").unwrap_or_default();
        build.env("PATH", env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&path)))?);
        build.env("RUSTC", conda_rustc).env_remove("LD_LIBRARY_PATH");
        build
    };
    build.args(["--target", target, "--target-dir"]).arg(cross_folder());
    Ok(build)
}

/// Apart from other builds, since two toolchains in one folder would rebuild each other's work.
pub fn cross_folder() -> PathBuf {
    root().join("target/cross")
}

fn has_target(rustc: &Path, target: &str) -> bool {
    let output = command(rustc, "--print target-libdir --target").arg(target).env_remove("LD_LIBRARY_PATH").output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

fn cache_folder() -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.context("there is no home folder to keep a toolchain in")?.join("wayfolk"))
}

/// The .NET SDK: the machine's own, or else that of conda-forge. Version 8 comes with the pack for .NET Standard, which later
/// ones fetch from NuGet.
pub fn dotnet() -> Result<PathBuf> {
    if command("dotnet", "--list-sdks").read().is_ok_and(|sdks| !sdks.is_empty()) {
        return Ok("dotnet".into());
    }
    let prefix = cache_folder()?.join("dotnet");
    if !prefix.join("lib/dotnet/dotnet").exists() {
        let mut create = command("micromamba", "create --yes --quiet --channel conda-forge dotnet-sdk=8 --prefix");
        create.arg(&prefix).run().context("C# needs either the .NET SDK or micromamba")?;
    }
    Ok(prefix.join("lib/dotnet/dotnet"))
}

pub fn require_recast_build_tools() -> Result<()> {
    require_debian_packages(&["cmake", "g++", "libclang-dev", "make"])
}

/// Installs those that are missing. On a system without `dpkg`, their counterparts are taken to be there.
pub fn require_debian_packages(packages: &[&str]) -> Result<()> {
    if !command("dpkg-query", "--version").works() {
        return Ok(());
    }
    let is_missing = |package: &&str| {
        let output = command("dpkg-query", "--show --showformat ${db:Status-Status}").arg(package).output();
        !output.is_ok_and(|output| output.stdout == b"installed")
    };
    let missing: Vec<_> = packages.iter().copied().filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(command("id", "-u").read()? == "0", "first run: sudo apt-get install {}", missing.join(" "));
    // Standard output is for results, such as the benchmarks' JSON.
    command("apt-get", "update -qq").stdout(std::io::stderr()).read()?;
    let mut install = command("apt-get", "install -qq --yes --no-install-recommends");
    install.args(missing).env("DEBIAN_FRONTEND", "noninteractive").stdout(std::io::stderr()).read().map(drop)
}

/// Installs the development packages in `package.json`, unless they are up to date.
pub fn require_node_packages() -> Result<()> {
    require_node_packages_in(".")
}

pub fn require_node_packages_in(folder: &str) -> Result<()> {
    let folder = root().join(folder);
    let modified = |file| fs::metadata(folder.join(file)).and_then(|file| file.modified()).ok();
    let is_stale = modified("node_modules/.package-lock.json") < modified("package-lock.json");
    if is_stale {
        command("npm", "ci --ignore-scripts --include=dev --no-audit --no-fund").current_dir(folder).run()
    } else {
        Ok(())
    }
}

/// A program from those packages.
pub fn node_tool(name: &str, arguments: &str) -> Result<Command> {
    require_node_packages()?;
    Ok(command(root().join("node_modules/.bin").join(name), arguments))
}
