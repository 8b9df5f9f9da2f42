//! A small roguelike: fetch the amulet from the lowest floor, and bring it back to the gate.
//!
//! `cargo run --example roguelike [SEED]`. With input that is not a terminal, it plays the keys and prints the end.

mod dungeon;
mod game;
mod screen;

use std::io::{self, IsTerminal, Write};

use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::{cursor, execute, terminal};

use crate::game::{Command, Game};

fn command(key: char) -> Option<Command> {
    Some(match key {
        'h' | '4' => Command::Step([-1, 0]),
        'l' | '6' => Command::Step([1, 0]),
        'k' | '8' => Command::Step([0, -1]),
        'j' | '2' => Command::Step([0, 1]),
        'y' | '7' => Command::Step([-1, -1]),
        'u' | '9' => Command::Step([1, -1]),
        'b' | '1' => Command::Step([-1, 1]),
        'n' | '3' => Command::Step([1, 1]),
        '<' | '>' => Command::Stairs,
        '.' | '5' | ' ' => Command::Wait,
        _ => return None,
    })
}

fn next_key() -> io::Result<char> {
    let Some(key) = event::read()?.as_key_press_event() else { return Ok('\0') };
    Ok(match key.code {
        KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => 'q',
        KeyCode::Char(letter) => letter,
        KeyCode::Left => 'h',
        KeyCode::Right => 'l',
        KeyCode::Up => 'k',
        KeyCode::Down => 'j',
        KeyCode::Enter => '>',
        KeyCode::Esc => 'q',
        _ => '\0',
    })
}

fn play_by_keys(game: &mut Game) -> io::Result<()> {
    while !game.is_over() {
        execute!(io::stdout(), cursor::MoveTo(0, 0), terminal::Clear(terminal::ClearType::All))?;
        write!(io::stdout(), "{}", screen::draw(game, true).join("\r\n"))?;
        io::stdout().flush()?;
        match next_key()? {
            'q' => break,
            key => command(key).into_iter().for_each(|command| game.play(command)),
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse()).map_err(|_| "the seed is a whole number")?;
    let mut game = Game::new(seed)?;
    if io::stdin().is_terminal() {
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        let played = play_by_keys(&mut game);
        execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show)?;
        terminal::disable_raw_mode()?;
        played?;
    } else {
        io::read_to_string(io::stdin())?.chars().filter_map(command).for_each(|command| game.play(command));
    }
    Ok(writeln!(io::stdout(), "{}", screen::draw(&game, io::stdout().is_terminal()).join("\n"))?)
}
