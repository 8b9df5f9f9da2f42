//! The rules: the hero's turn, and then each monster's.

use std::collections::BTreeSet;

use wayfolk::Rng;
use wayfolk::grid::GridError;
use wayfolk::grid::turns::{
    Mover, Plan, Planner, Position, Storeys, Terrain, Turn, field_of_view, step_toward, within_range,
};

use crate::dungeon::{self, Dungeon};

const SIGHT: u32 = 9;
pub const FULL_HEALTH: u32 = 14;

#[derive(Clone, Copy)]
pub enum Command {
    Step([i32; 2]),
    Stairs,
    Wait,
}

pub struct Monster {
    pub name: &'static str,
    pub mover: Mover,
    health: u32,
    /// Where it last saw the hero.
    pub quarry: Option<Position>,
}

pub struct Game {
    pub dungeon: Dungeon,
    pub hero: Mover,
    pub health: u32,
    pub has_amulet: bool,
    pub monsters: Vec<Monster>,
    pub in_view: Vec<Position>,
    pub explored: BTreeSet<Position>,
    pub news: Vec<String>,
    turn: u32,
    planner: Planner,
}

/// The dungeon with everyone in it, as the turn-based helpers see it.
struct Crowded<'a> {
    storeys: &'a Storeys,
    bodies: Vec<Position>,
}

impl Terrain for Crowded<'_> {
    fn is_solid(&self, at: Position) -> bool {
        self.storeys.is_solid(at)
    }

    fn is_occupied(&self, at: Position) -> bool {
        self.bodies.contains(&at)
    }

    fn steps(&self, from: Position, add: &mut dyn FnMut(Position, f64)) {
        self.storeys.steps(from, add);
    }
}

impl Game {
    pub fn new(seed: u64) -> Result<Self, GridError> {
        let dungeon = dungeon::dig(&mut Rng::new(seed))?;
        let monster = |&lair: &Position| {
            let (name, health) = [("rat", 1), ("goblin", 2), ("troll", 3)][lair[2] as usize];
            Monster { name, mover: Mover::at(lair), health, quarry: None }
        };
        let mut game = Self {
            hero: Mover::at(dungeon.gate),
            health: FULL_HEALTH,
            has_amulet: false,
            monsters: dungeon.lairs.iter().map(monster).collect(),
            in_view: Vec::new(),
            explored: BTreeSet::new(),
            news: vec!["Fetch the amulet (\") from the lowest floor, and bring it back to this gate (+).".to_owned()],
            turn: 0,
            planner: Planner::new(),
            dungeon,
        };
        // Monsters go round each other if that is not much longer.
        game.planner.occupied_cost = 4.0;
        game.look();
        Ok(game)
    }

    pub fn has_won(&self) -> bool {
        self.has_amulet && self.hero.position == self.dungeon.gate
    }

    pub fn is_over(&self) -> bool {
        self.has_won() || self.health == 0
    }

    pub fn play(&mut self, command: Command) {
        let [x, y, z] = self.hero.position;
        let target = match command {
            Command::Step([across, down]) => Some([x + across, y + down, z]),
            Command::Stairs => self.dungeon.storeys.stairs_from([x, y, z]).next(),
            Command::Wait => Some([x, y, z]),
        };
        let Some(target) = target.filter(|&target| !self.is_over() && (target == [x, y, z] || self.is_a_step(target)))
        else {
            return;
        };
        self.news.clear();
        self.turn += 1;
        self.act(target);
        self.look();
        if self.has_won() {
            return self.news.push(format!("You escape with the amulet, after {} turns!", self.turn));
        }
        (0..self.monsters.len()).for_each(|monster| self.hunt(monster));
        if self.health == 0 {
            self.news.push("You die.".to_owned());
        } else if self.turn.is_multiple_of(8) {
            self.health = FULL_HEALTH.min(self.health + 1);
        }
    }

    /// Whether a position is one step from the hero, and so within a blow. Nobody reaches round a corner.
    fn is_a_step(&self, at: Position) -> bool {
        self.planner.still_allows(&self.dungeon.storeys, self.hero.position, at)
    }

    fn act(&mut self, target: Position) {
        let Some(index) = self.monsters.iter().position(|monster| monster.mover.position == target) else {
            let from = self.hero.position;
            self.hero.move_and_face(&self.dungeon.storeys, step_toward(from, target));
            // Those who watch the hero take the stairs know where they lead.
            for monster in self.monsters.iter_mut().filter(|monster| monster.quarry == Some(from)) {
                monster.quarry = Some(target);
            }
            if target == self.dungeon.amulet && !std::mem::replace(&mut self.has_amulet, true) {
                self.news.push("You take the amulet. Now get out!".to_owned());
            }
            return;
        };
        self.monsters[index].health -= 1;
        let Monster { name, health, .. } = self.monsters[index];
        self.news.push(format!("You {} the {name}.", if health == 0 { "slay" } else { "hit" }));
        self.monsters.retain(|monster| monster.health > 0);
    }

    fn look(&mut self) {
        self.in_view = field_of_view(&self.dungeon.storeys, self.hero.position, SIGHT);
        self.explored.extend(&self.in_view);
    }

    fn hunt(&mut self, index: usize) {
        let (hero, Monster { name, mover, .. }) = (self.hero.position, &self.monsters[index]);
        let (name, at) = (*name, mover.position);
        // Sight is mutual, so the hero's field of view also tells who sees the hero.
        if self.in_view.contains(&at) && self.monsters[index].quarry.replace(hero).is_none() {
            return self.news.push(format!("The {name} sees you!"));
        }
        let Some(quarry) = self.monsters[index].quarry else { return };
        if within_range(at, hero, [1, 1, 1]) && self.is_a_step(at) {
            self.health = self.health.saturating_sub(1);
            return self.news.push(format!("The {name} hits you."));
        }
        let bodies = self.monsters.iter().map(|monster| monster.mover.position).chain([hero]).collect();
        let (terrain, monster) = (Crowded { storeys: &self.dungeon.storeys, bodies }, &mut self.monsters[index]);
        if let Turn::Arrived | Turn::NoPath = monster.mover.move_toward(&terrain, quarry, &mut self.planner) {
            monster.quarry = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head_for(game: &mut Game, goal: Position) {
        let mut path = Vec::new();
        Planner::new().find_path(&game.dungeon.storeys, game.hero.position, goal, &mut path);
        let [x, y, z] = step_toward(path[0], path[1]);
        game.play(if z == 0 { Command::Step([x, y]) } else { Command::Stairs });
    }

    #[test]
    fn every_dungeon_can_be_walked_and_a_hero_who_stands_and_fights_mostly_wins() {
        let is_won = |seed| {
            let mut game = Game::new(seed).unwrap();
            while !game.is_over() {
                let foe = game.monsters.iter().map(|monster| monster.mover.position).find(|&at| game.is_a_step(at));
                let goal = foe.unwrap_or(if game.has_amulet { game.dungeon.gate } else { game.dungeon.amulet });
                head_for(&mut game, goal);
            }
            game.has_won()
        };
        assert!((1..=30).filter(|&seed| is_won(seed)).count() > 15);
    }

    #[test]
    fn a_monster_stays_until_it_sees_the_hero_and_then_follows_down_the_stairs() {
        let mut game = Game::new(1).unwrap();
        (0..5).for_each(|_| game.play(Command::Wait));
        assert!(game.monsters.iter().map(|monster| monster.mover.position).eq(game.dungeon.lairs.iter().copied()));

        let has_stairs = |&at: &Position| game.dungeon.storeys.stairs_from(at).next().is_some();
        let [x, y, _] =
            game.dungeon.storeys.storey(0).unwrap().cells().map(|[x, y]| [x, y, 0]).find(has_stairs).unwrap();
        game.monsters.truncate(1);
        (game.hero.position, game.monsters[0].mover.position) = ([x, y, 0], [x - 2, y, 0]);
        [Command::Wait, Command::Stairs, Command::Step([1, 0]), Command::Wait, Command::Wait]
            .into_iter()
            .for_each(|command| game.play(command));
        assert_eq!((game.monsters[0].mover.position, game.health < FULL_HEALTH), ([x, y, 1], true));
    }
}
