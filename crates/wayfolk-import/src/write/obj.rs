//! Writes Wavefront OBJ.

use wayfolk_core::Level;

use super::number;

/// A level as OBJ text, with an `o` statement for each named object.
/// Coordinates are rounded to `decimals` places, or exact if that is `None`.
pub fn obj(level: &Level, decimals: Option<u8>) -> String {
    let mut text = String::new();
    for vertex in level.vertices() {
        let [x, y, z] = vertex.map(|value| number(value, decimals));
        text += &format!("v {x} {y} {z}\n");
    }
    for (name, triangles) in level.objects() {
        if !name.is_empty() || triangles.start > 0 {
            // Each of these would end the name, or carry it on to the next line.
            let name = name.replace(|letter: char| letter.is_control() || letter == '\\' || letter == '#', "_");
            text += &format!("o {name}\n");
        }
        for [a, b, c] in &level.triangles()[triangles] {
            text += &format!("f {} {} {}\n", a + 1, b + 1, c + 1);
        }
    }
    text
}
