use super::*;

/// Every command that loads `map` must refuse it, and leave both an old output and the want of one as they were.
#[track_caller]
fn assert_refused_everywhere(sandbox: &Sandbox, map: &str, words: &str) {
    sandbox.write("old.way", "an earlier bake");
    sandbox.write("old.svg", "an earlier picture");
    for command in [
        "bake -o old.way",
        "bake -o new.way",
        "export -o old.svg",
        "info --json",
        "path --from 0,0,0 --to 1,0,1 --svg old.svg",
    ] {
        sandbox.assert_fails(&format!("{command} {map}"), 1, words);
    }
    sandbox.assert_fails(&format!("info {map}"), 1, &format!("error: {}: ", map.split(' ').next().unwrap()));
}

const EXTENSIONS: [&str; 6] = ["obj", "gltf", "glb", "json", "mesh", "way"];

/// A sandbox with a sound `good` file of each extension but `.gltf`.
fn with_good_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.json("bake yard.obj -o good.way");
    sandbox.json("export good.way -o good.json");
    sandbox.json("export yard.obj --level -o good.glb");
    sandbox.write("good.mesh", ELL);
    sandbox.write("good.obj", yard());
    sandbox
}

#[test]
fn a_missing_file_is_refused() {
    for extension in EXTENSIONS {
        assert_refused_everywhere(&Sandbox::new(), &format!("absent.{extension}"), "cannot be read");
    }
}

#[test]
fn an_empty_file_is_refused() {
    let sandbox = Sandbox::new();
    for name in EXTENSIONS.map(|extension| format!("blank.{extension}")) {
        sandbox.write(&name, "");
        assert_refused_everywhere(&sandbox, &name, "the file is empty");
    }
}

#[test]
fn a_truncated_file_is_refused() {
    let sandbox = with_good_files();
    for extension in ["glb", "json", "mesh", "way"] {
        let (whole, name) = (sandbox.read(&format!("good.{extension}")), format!("half.{extension}"));
        sandbox.write(&name, &whole[..whole.len() / 2]);
        assert_refused_everywhere(&sandbox, &name, "truncated");
    }
    sandbox.write("half.obj", "v 0 0 0\nv 0 0 9\nv 9 0");
    assert_refused_everywhere(&sandbox, "half.obj", "line 3: a vertex needs 3 numbers");
}

#[test]
fn a_corrupt_file_is_refused() {
    let sandbox = with_good_files();
    for extension in ["obj", "glb", "json", "mesh", "way"] {
        let (mut bytes, name) = (sandbox.read(&format!("good.{extension}")), format!("bad.{extension}"));
        bytes[40..56].copy_from_slice(b"\x01\0\xfe\x7f\x1b[2J\x90\xff\0\x02junk");
        sandbox.write(&name, bytes);
        assert_refused_everywhere(&sandbox, &name, "corrupt");
    }
}

#[test]
fn a_vertex_that_is_not_a_number_is_refused() {
    let sandbox = with_good_files();
    sandbox.write("nan.obj", "v 0 0 0\nv 0 NaN 9\nv 9 0 0\nf 1 2 3\n");
    assert_refused_everywhere(&sandbox, "nan.obj", "line 2: \"NaN\" is not a finite number");

    let mut glb = sandbox.read("good.glb");
    let positions = glb.windows(4).position(|word| word == b"BIN\0").unwrap() + 4;
    glb[positions..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    sandbox.write("nan.glb", glb);
    assert_refused_everywhere(&sandbox, "nan.glb", "node 0 (\"ground\"): vertex 0 is not a finite number");
}

#[test]
fn an_index_out_of_range_is_refused() {
    let sandbox = with_good_files();
    sandbox.write("index.obj", "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 4\n");
    assert_refused_everywhere(&sandbox, "index.obj", "line 4: vertex index 4 is out of range");

    let mut glb = sandbox.read("good.glb");
    glb.last_chunk_mut::<4>().unwrap().copy_from_slice(&99_u32.to_le_bytes());
    sandbox.write("index.glb", glb);
    assert_refused_everywhere(&sandbox, "index.glb", "node 2 (\"balcony\"): vertex index 99 is out of range");
}

#[test]
fn a_level_with_nothing_walkable_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("cliff.obj", "v 0 0 0\nv 0 0 9\nv 5 9 9\nv 5 9 0\nf 1 2 3 4\n");
    assert_refused_everywhere(&sandbox, "cliff.obj", "steep");
}

#[test]
fn a_limit_names_its_setting() {
    assert_refused_everywhere(&Sandbox::new(), "yard.obj --max-triangles 35", "max_triangles");
    assert_refused_everywhere(&Sandbox::new(), "yard.obj --max-columns 100", "max_columns");
    Sandbox::new().assert_fails("bake yard.obj -o a.way --radius 0.4 --radius 9", 1, "max_radius");
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    Sandbox::new().assert_fails("bake yard.obj -o nowhere/a.way", 1, "nowhere/a.way: cannot be written");
}

#[test]
fn wrong_usage_has_its_own_status() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("bake yard.obj", "--output"),
        ("bake yard.obj -o yard.obj", "writes a .way file"),
        ("export yard.obj -o yard.obj", "is the input"),
        ("export yard.obj -o yard.png", "writes .obj, .glb, .json or .svg"),
        ("info yard.obj --radius nan", "finite number"),
        ("info yard.obj --height -1", "above 0"),
        ("info yard.obj --radius 1 --radius 2", "only `bake`"),
        ("path yard.obj --from 1,2", "--to"),
        ("path yard.obj --from 1 --to 2,3", "x,y,z"),
        ("path yard.obj --from 1,2 --to 2,3 --method jps", "shortest, corridor"),
    ] {
        sandbox.assert_fails(line, 2, words);
    }
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let run = Sandbox::new().run("info \u{1b}[2Jabsent.obj");
    assert!(run.stderr.contains("\\u{1b}[2Jabsent.obj") && !run.stderr.contains('\u{1b}'), "{}", run.stderr);
}

#[test]
fn nor_can_a_name_in_json() {
    let sandbox = Sandbox::new();
    sandbox.write("say.mdsl", "root { action [Say, \"\u{9b}2J\"] }");
    sandbox.write("s.toml", "seconds = 0.1\n[map]\nfile = 'yard.obj'\n[[agent]]\nname = '\u{9b}2J'\nat = [2, 2]");
    for line in ["tree say.mdsl --json", "run s.toml --json"] {
        let run = sandbox.run(line);
        assert!(run.stdout.contains("\"\\u009b2J\"") && !run.stdout.contains('\u{9b}'), "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_limit_that_does_not_apply_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("room.txt", "...\n...");
    sandbox.json("bake yard.obj -o yard.way");
    for (map, flag, is_used) in [
        ("yard.way", "max-triangles", false),
        ("yard.way", "max-columns", false),
        ("yard.obj", "max-cells", false),
        ("room.txt", "max-triangles", false),
        ("room.txt", "max-cells", true),
        ("yard.obj", "max-triangles", true),
        ("yard.obj --surface", "max-triangles", true),
    ] {
        let run = sandbox.run(&format!("info {map} --{flag} 100000"));
        assert_eq!(
            (run.status, run.stderr.contains(&format!("--{flag} has no effect"))),
            (0, !is_used),
            "{map} {flag}"
        );
    }
}
