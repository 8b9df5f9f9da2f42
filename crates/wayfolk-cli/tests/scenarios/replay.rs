//! What the replay's recording holds.

use serde_json::{Value, json};
use wayfolk::{Link, LinkKind, NavMesh, Shape};

use crate::scenarios::{FLOOR, Folder, HEAD, WALKER, floats, recording, report};

#[test]
fn a_name_stays_text_in_the_replay() {
    let (folder, name) = (Folder::empty(), "</script><!-- scripts --><img src=x>");
    report(&folder.run(format!("{HEAD}{}", WALKER.replace("guard", name)), &["--html", "replay.html"]));
    let html = folder.read("replay.html");
    assert!(!html.contains("<img"));
    assert_eq!(recording(&html)["actors"][0]["name"], name);
}

fn recorded(folder: &Folder, scenario: &str) -> Value {
    report(&folder.run(scenario, &["--html", "replay.html"]));
    recording(&folder.read("replay.html"))
}

fn spells(recording: &Value) -> Vec<Value> {
    let brief = |spell: &Value| json!([spell["name"], spell["kind"], spell["from"], spell["until"]]);
    recording["overlays"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn a_cost_layer_is_added_moved_and_removed_and_shows_as_a_tint() {
    let tables = r#"
        area = [{ number = 1, name = "danger", cost = 9 }]
        cost_layer = [{ name = "fire", area = "danger", at = [20, 0, 4], radius = 1, height = 1, present = false }]
        change = [{ time = 1, add = "fire" }, { time = 2, move = "fire", to = [22, 4] }, { time = 3, remove = "fire" }]
    "#;
    let recording = recorded(&Folder::empty(), &format!("{tables}{HEAD}{WALKER}"));
    assert_eq!(json!(spells(&recording)), json!([["fire", "cost_layer", 1.0, 2.0], ["fire", "cost_layer", 2.0, 3.0]]));
}

#[test]
fn each_state_of_an_overlay_has_its_time() {
    let (folder, tables) = (
        Folder::empty(),
        r##"
        area = [{ number = 1, name = "pond", at = [20, 0, 20], size = [4, 1, 2] }]
        obstacle = [{ name = "<img>", at = [20, 0, 4], radius = 1, height = 1, present = false }]
        door = [{ name = "gate", at = [25, 0, 9], size = [2, 2, 1] }]
        link = [{ name = "hop", kind = "jump", from = [3, 25], to = [6, 25] }]
        change = [
            { time = 1, add = "<img>" }, { time = 2, move = "<img>", to = [22, 4] }, { time = 3, remove = "<img>" },
            { time = 4, open = "gate" }, { time = 5, remove = "hop" },
        ]
        colors = { pond = "#0000ff" }
    "##,
    );
    let recording = recorded(&folder, &format!("{tables}{HEAD}{WALKER}"));
    let expected = json!([
        ["pond", "area", 0.0, null],
        ["gate", "closed_door", 0.0, 4.0],
        ["hop", "link", 0.0, 5.0],
        ["<img>", "obstacle", 1.0, 2.0],
        ["<img>", "obstacle", 2.0, 3.0],
        ["gate", "open_door", 4.0, null],
    ]);
    assert_eq!(json!(spells(&recording)), expected);
    assert!(!folder.read("replay.html").contains("<img"));

    let pond = &recording["overlays"][0];
    let corners: Vec<_> = floats(&pond["triangles"]).chunks(3).map(wayfolk::Vec3::from_slice).collect();
    let area: f32 = corners.chunks(3).map(|at| (at[1] - at[0]).cross(at[2] - at[0]).y / 2.0).sum();
    assert!((area - 8.0).abs() < 1e-3 && pond["color"] == "#0000ff", "{pond}");
}

#[test]
fn what_came_with_the_map_is_recorded_too() {
    let folder = Folder::empty();
    folder.write("floor.obj", FLOOR);
    assert!(folder.wayfolk(&["bake", "floor.obj", "-o", "floor.way"]).status.success());
    let mut mesh = NavMesh::from_bytes(&std::fs::read(folder.0.path().join("floor.way")).unwrap()).unwrap();
    mesh.add_door(Shape::cylinder([20.0, 0.0, 20.0], 1.0, 2.0).unwrap(), true).unwrap();
    mesh.add_link(Link::new(LinkKind::Ladder, [3.0, 0.0, 25.0], [6.0, 0.0, 25.0])).unwrap();
    folder.write("floor.way", mesh.to_bytes());
    let recording = recorded(&folder, &HEAD.replace("obj", "way"));
    assert_eq!(spells(&recording), [json!([null, "open_door", 0.0, null]), json!([null, "link", 0.0, null])]);
}

#[test]
fn the_ground_is_recorded_again_when_tiles_change_and_the_level_when_it_is_baked_again() {
    let folder = Folder::empty();
    folder.write("half.obj", FLOOR.replace("v 30", "v 15"));
    let changes = r#"change = [
        { time = 1, unload = [[29, 29], [30, 30]] }, { time = 2, rebake = "half.obj", region = [[0, 0], [30, 30]] },
    ]
    "#;
    let recording = recorded(&folder, &format!("{changes}{HEAD}"));
    let times =
        |key: &str| recording[key].as_array().unwrap().iter().map(|entry| entry["time"].clone()).collect::<Value>();
    assert_eq!((times("navmeshes"), times("levels")), (json!([0.0, 1.0, 2.0]), json!([0.0, 2.0])));
    assert_ne!(recording["navmeshes"][0]["mesh"], recording["navmeshes"][1]["mesh"]);
}
