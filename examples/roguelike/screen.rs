//! Draws the hero's floor as lines of text: what is in view, and dimly, what is remembered.

use crossterm::style::{Color, Stylize};
use wayfolk::grid::turns::{Position, Terrain};

use crate::dungeon::{FLOORS, SIZE};
use crate::game::{FULL_HEALTH, Game};

pub fn draw(game: &Game, in_color: bool) -> Vec<String> {
    let floor = game.hero.position[2];
    let cell = |at| {
        let (letter, color) = glyph(game, at);
        if in_color { letter.with(color).to_string() } else { letter.to_string() }
    };
    let mut lines: Vec<String> = (0..SIZE[1]).map(|y| (0..SIZE[0]).map(|x| cell([x, y, floor])).collect()).collect();
    let amulet = if game.has_amulet { "   You have the amulet" } else { "" };
    lines.push(format!("Floor {} of {FLOORS}   Health {} of {FULL_HEALTH}{amulet}", floor + 1, game.health));
    lines.push("Move or hit: arrows, hjkl, yubn   Stairs: < >   Wait: .   Quit: q".to_owned());
    lines.push(game.news.join(" "));
    lines
}

fn glyph(game: &Game, at: Position) -> (char, Color) {
    let (dungeon, is_in_view) = (&game.dungeon, game.in_view.contains(&at));
    let lit = |color| if is_in_view { color } else { Color::DarkGrey };
    let monster = game.monsters.iter().find(|monster| is_in_view && monster.mover.position == at);
    match (monster, dungeon.storeys.stairs_from(at).next()) {
        _ if at == game.hero.position => ('@', Color::Yellow),
        _ if !game.explored.contains(&at) => (' ', Color::Reset),
        (Some(monster), _) => (char::from(monster.name.as_bytes()[0]), Color::Red),
        (_, Some(end)) => (if end[2] > at[2] { '>' } else { '<' }, Color::Cyan),
        _ if at == dungeon.gate => ('+', Color::Green),
        _ if at == dungeon.amulet && !game.has_amulet => ('"', Color::Magenta),
        _ if dungeon.storeys.is_solid(at) => ('#', lit(Color::Reset)),
        _ => ('.', lit(Color::DarkYellow)),
    }
}
