//! Builds the C# package, and uses it as a game would: from an empty project under .NET, and under Mono.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wayfolk_c_generator::Api;

use crate::manual::page::Page;
use crate::shell::{Run, cargo, command, root};
use crate::{hash, tools};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn folder() -> PathBuf {
    root().join("target/csharp")
}

fn dotnet(arguments: &str) -> Result<Command> {
    let mut dotnet = command(tools::dotnet()?, arguments);
    let switches = [
        "DOTNET_NOLOGO",
        "DOTNET_CLI_TELEMETRY_OPTOUT",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT",
        "MSBUILDDISABLENODEREUSE",
    ];
    dotnet.envs(switches.map(|switch| (switch, "1"))).env("UseSharedCompilation", "false");
    Ok(dotnet)
}

fn library_name(stem: &str) -> String {
    format!("{DLL_PREFIX}{stem}{DLL_SUFFIX}")
}

/// Writes the NuGet package and the folder for Unity.
pub fn build() -> Result<()> {
    cargo("build --release --locked --package wayfolk-c --lib").run()?;
    pack(&root().join("target/release"), &folder())?;
    println!("{0}/Wayfolk.{VERSION}.nupkg\n{0}/com.wayfolk.wayfolk", folder().display());
    Ok(())
}

/// `built` holds the native library.
fn pack(built: &Path, output: &Path) -> Result<()> {
    let generated = folder().join("generated");
    fs::create_dir_all(&generated)?;
    for (name, text) in wayfolk_c_generator::csharp(&Api::read(&root().join("crates/wayfolk-c/src"))) {
        fs::write(generated.join(name), text)?;
    }
    let (native, runtime) = (built.join(library_name("wayfolk_c")), output.join("com.wayfolk.wayfolk/Runtime"));
    let mut pack = dotnet("pack csharp/Wayfolk --configuration Release --output")?;
    pack.arg(output).arg(format!("-p:Version={VERSION}")).arg(format!("-p:Generated={}", generated.display()));
    // It depends on nothing, so conda-forge's SDK need not reach NuGet.
    if tools::dotnet()?.is_absolute() {
        pack.arg("--source").arg(&generated);
    }
    pack.arg(format!("-p:NativeLibrary={}", native.display())).run()?;

    fs::create_dir_all(runtime.join("Plugins"))?;
    fs::copy(&native, runtime.join("Plugins").join(library_name("wayfolk_c")))?;
    for name in ["Wayfolk.dll", "Wayfolk.xml"] {
        fs::copy(folder().join("artifacts/bin/Wayfolk/release").join(name), runtime.join(name))?;
    }
    let manifest = fs::read_to_string(root().join("csharp/unity-package.json"))?.replace("0.0.0", VERSION);
    Ok(fs::write(runtime.with_file_name("package.json"), manifest)?)
}

/// An empty console project in a new folder, with the package from `feed` and these sources. It gives the program.
fn project(folder: &Path, feed: &Path, framework: &str, sources: &[PathBuf]) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let properties = format!(
        "<OutputType>Exe</OutputType><TargetFramework>{framework}</TargetFramework><UseAppHost>false</UseAppHost>\
         <RollForward>Major</RollForward><LangVersion>12</LangVersion><Nullable>enable</Nullable>\
         <TreatWarningsAsErrors>true</TreatWarningsAsErrors><CopyLocalLockFileAssemblies>true</CopyLocalLockFileAssemblies>"
    );
    let package = format!("<PackageReference Include='Wayfolk' Version='{VERSION}' />");
    let text = format!(
        "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{package}</ItemGroup></Project>"
    );
    fs::write(folder.join("Game.csproj"), text)?;
    for source in sources {
        fs::copy(source, folder.join(source.file_name().context("a source has a name")?))?;
    }
    // NuGet would take an earlier build of this version from its own folder.
    let mut build = dotnet("build --configuration Release --output out --verbosity quiet --source")?;
    build.arg(feed).env("NUGET_PACKAGES", feed.join("installed")).current_dir(folder).run()?;
    Ok(folder.join("out/Game.dll"))
}

fn sources_in(folder: &str) -> Result<Vec<PathBuf>> {
    fs::read_dir(root().join(folder))?.map(|entry| Ok(entry?.path())).collect()
}

pub fn check() -> Result<()> {
    tools::require_debian_packages(&["mono-devel"])?;
    // With an example of the workspace, features are those of `cargo test`, whose build then serves.
    cargo("build --locked --lib --example print-hash").run()?;
    let scratch = tempfile::tempdir()?;
    let (scratch, pinned) = (scratch.path(), hash::of_yard()?);
    dotnet("format whitespace csharp --folder --verify-no-changes")?.run()?;
    pack(&root().join("target/debug"), scratch)?;

    let tests = project(&scratch.join("tests"), scratch, "net8.0", &sources_in("csharp/Tests")?)?;
    dotnet("")?.arg(tests).arg(&pinned).arg(root()).run()?;

    // Mono is given what Unity is: the assembly and the native library from the folder for its package manager.
    let sources = ["csharp/Tests/Yard.cs", "csharp/Smoke/Program.cs"].map(|file| root().join(file));
    let smoke = project(&scratch.join("smoke"), scratch, "netstandard2.1", &sources)?;
    for file in ["Wayfolk.dll".to_owned(), format!("Plugins/{}", library_name("wayfolk_c"))] {
        let file = scratch.join("com.wayfolk.wayfolk/Runtime").join(file);
        fs::copy(&file, smoke.with_file_name(file.file_name().context("it has a name")?))?;
    }
    let printed = command("mono", "").arg(&smoke).read()?;
    ensure!(printed == pinned, "under Mono the yard reached {printed}, and not the pinned hash, {pinned}");
    check_manual(scratch)
}

/// The page's block of `csharp` must print its block of text. Those of `cs` need an engine.
fn check_manual(scratch: &Path) -> Result<()> {
    let page = Page::read(root(), "docs/csharp.md".into())?;
    let block = |language| page.blocks().find(|block| block.language == language).map(|block| block.code);
    let (program, shown) =
        block("csharp").zip(block("text")).context("docs/csharp.md lacks its program or its output")?;
    fs::write(scratch.join("Program.cs"), program)?;
    let server = project(&scratch.join("server"), scratch, "net8.0", &[scratch.join("Program.cs")])?;
    let printed = dotnet("")?.arg(server).read()?;
    ensure!(printed == shown.trim(), "the program of docs/csharp.md now prints\n{printed}");
    Ok(())
}

/// Runs the benchmarks' suite `csharp`, which takes turns with a C# program.
pub fn bench() -> Result<()> {
    build()?;
    let scratch = tempfile::tempdir()?;
    let package = format!("Wayfolk.{VERSION}.nupkg");
    fs::copy(folder().join(&package), scratch.path().join(package))?;
    let program = project(&scratch.path().join("bench"), scratch.path(), "net8.0", &sources_in("bench/csharp")?)?;
    tools::require_recast_build_tools()?;
    let mut run = cargo("run --release --manifest-path bench/Cargo.toml -- csharp");
    run.env("WAYFOLK_DOTNET", tools::dotnet()?)
        .env("WAYFOLK_CSHARP_BENCH", program)
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
        .run()
}
