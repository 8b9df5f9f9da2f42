use super::*;

fn public_file(name: &str) -> Option<String> {
    let folder = std::env::var_os("WAYFOLK_DATA");
    if folder.is_none() {
        eprintln!("skipped: set WAYFOLK_DATA to the folder of public levels");
    }
    Some(std::path::absolute(folder?).unwrap().join(name).display().to_string())
}

fn info(file: &str, flags: &[&str]) -> Value {
    let run = Sandbox::new().run_with(&[&["info", file, "--json"], flags].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn a_three_js_model_is_baked_if_it_has_walls_and_is_a_navmesh_if_not() {
    let Some(folder) = public_file("levels/patroljs") else { return };
    assert!(info(&format!("{folder}/level.json"), &[])["cell"].is_number());
    assert!(info(&format!("{folder}/level.nav.json"), &[])["cell"].is_null());
    assert!(info(&format!("{folder}/level.nav.json"), &["--bake"])["cell"].is_number());
}

#[test]
fn a_scenario_file_gets_the_known_shortest_lengths() {
    let Some(stem) = public_file("mesh2d/arena") else { return };
    let run = Sandbox::new().run_with(&["path", &format!("{stem}.mesh"), "--queries", &format!("{stem}.scen")]);
    let known = fs::read_to_string(format!("{stem}.euclid.tsv")).unwrap();
    assert_eq!(run.stdout.lines().count(), 160, "{}", run.stderr);
    for (line, row) in run.stdout.lines().zip(known.lines().skip(1)) {
        let expected: f64 = row.rsplit('\t').next().unwrap().parse().unwrap();
        assert_near(&serde_json::from_str::<Value>(line).unwrap()["length"], expected, 1e-3 + 1e-4 * expected);
    }
}
