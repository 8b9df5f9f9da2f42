//! What a navmesh holds beside its triangles: links, volumes, areas and marks.

use serde_json::{Value, json};
use wayfolk_core::{DVec3, Map};
use wayfolk_mesh::{Area, OpensFor, Role, View, Volume};

/// What [`obj`](super::obj) and [`glb`](super::glb) cannot hold of a view, in a sentence; none if they lose nothing.
pub fn lost_in_triangles(view: View<'_>) -> Option<String> {
    let mesh = view.mesh();
    let count = |counts: fn(Role) -> bool| mesh.volumes().filter(|volume| counts(volume.role)).count();
    let counts = [
        (mesh.links().len(), "link"),
        (count(|role| matches!(role, Role::Door { .. })), "door"),
        (count(|role| matches!(role, Role::CostLayer(_))), "cost layer"),
        (areas_in_use(view).len(), "area"),
        (mesh.features().all_marks().len(), "mark"),
    ];
    let phrase = |(count, name): (usize, &str)| format!("{count} {name}{}", if count == 1 { "" } else { "s" });
    let lost: Vec<_> = counts.into_iter().filter(|&(count, _)| count > 0).map(phrase).collect();
    let doors = if count(|role| role == Role::Door { is_open: false }) > 0 { "; closed doors are cut out" } else { "" };
    (!lost.is_empty()).then(|| {
        format!(
            "OBJ and GLB hold only triangles, so these are left out: {}{doors}. JSON and .way keep them",
            lost.join(", ")
        )
    })
}

/// Whether triangles alone would not give the same mesh back.
pub(super) fn has_edits(view: View<'_>) -> bool {
    view.mesh().volumes().len() > 0 || lost_in_triangles(view).is_some()
}

/// Those that lie on the ground, but for area 0, and those that have been given a cost or flags.
fn areas_in_use(view: View<'_>) -> Vec<u8> {
    let mut is_painted = [false; 256];
    for polygon in view.polygons() {
        is_painted[usize::from(polygon.area())] = polygon.area() != 0;
    }
    (0..=u8::MAX).filter(|&area| is_painted[usize::from(area)] || view.mesh().area(area) != Area::default()).collect()
}

/// The areas, the volumes and the links, each as a JSON list.
pub(super) fn describe(view: View<'_>) -> [(&'static str, Value); 3] {
    let mesh = view.mesh();
    let areas = areas_in_use(view).into_iter().map(|number| {
        let Area { cost, flags, .. } = mesh.area(number);
        json!({ "area": number, "cost": cost, "flags": flags })
    });
    let links = mesh.links().map(|(id, link)| {
        let mut described = json!({
            "id": id.number(), "kind": link.kind.name(), "from": link.from.to_array(), "to": link.to.to_array(),
            "both_ways": link.both_ways, "area": link.area, "cost": link.cost, "max_radius": link.max_radius,
        });
        if let Some(capacity) = link.capacity {
            described["capacity"] = capacity.into();
        }
        described
    });
    [("areas", areas.collect()), ("volumes", mesh.volumes().map(describe_volume).collect()), ("links", links.collect())]
}

fn describe_volume(Volume { id, role, shape, opens_for, .. }: &Volume) -> Value {
    let mut volume = match *role {
        Role::Door { is_open } => json!({ "role": "door", "open": is_open }),
        Role::Area(area) => json!({ "role": "area", "area": area }),
        Role::CostLayer(area) => json!({ "role": "cost_layer", "area": area }),
        _ => json!({ "role": "obstacle" }),
    };
    match opens_for {
        OpensFor::All => volume["opens_for"] = "all".into(),
        OpensFor::Names(names) => volume["opens_for"] = json!(names),
        _ => {}
    }
    volume["id"] = id.number().into();
    volume["outline"] = json!(shape.outline().iter().map(DVec3::to_array).collect::<Vec<_>>());
    volume["height"] = shape.height().into();
    volume
}
