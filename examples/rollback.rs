//! Rollback, as in a networked game: a remote player's click arrives late, so the game goes back to the tick that it
//! was made in, and runs forward again. It ends bit for bit where a game with no delay does.

use std::collections::{BTreeMap, VecDeque};

use wayfolk::{AgentDef, AgentId, Avoidance, Grid, Order, Snapshot, World};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The tick of each of the remote player's clicks, and the point clicked.
const CLICKS: [(u32, [f64; 2]); 3] = [(5, [17.5, 2.5]), (70, [2.5, 9.5]), (140, [17.5, 9.5])];
/// How many ticks back the game can go.
const HISTORY: usize = 16;

struct Game {
    world: World<Grid>,
    player: AgentId,
    tick: u32,
    clicks: BTreeMap<u32, [f64; 2]>,
    /// The world before each of the last ticks.
    history: VecDeque<Snapshot>,
}

impl Game {
    fn new() -> Result<Self> {
        let is_wall = |[x, z]: [i32; 2]| x == 10 && !(4..8).contains(&z);
        let mut world = World::new(Grid::from_fn(&wayfolk::grid::GridSettings::cells(20, 12), is_wall)?);
        let player = world.spawn(AgentDef::at([2.5, 2.5]).speed(4).avoid(Avoidance::Crowd).priority(1))?;
        for row in 1..11 {
            let villager = world.spawn(AgentDef::at([6.5, f64::from(row)]).avoid(Avoidance::Crowd))?;
            world.order(villager, Order::wander([10.0, 6.0], 6))?;
        }
        Ok(Self { world, player, tick: 0, clicks: BTreeMap::new(), history: VecDeque::new() })
    }

    fn advance(&mut self) -> Result {
        self.history.push_front(self.world.snapshot());
        self.history.truncate(HISTORY);
        if let Some(&point) = self.clicks.get(&self.tick) {
            self.world.order(self.player, Order::go_to(point))?;
        }
        self.tick += 1;
        Ok(self.world.step(1.0 / 30.0)?)
    }

    fn receive(&mut self, tick: u32, point: [f64; 2]) -> Result {
        self.clicks.insert(tick, point);
        let missed = self.tick - tick;
        if let Some(snapshot) = self.history.drain(..missed as usize).next_back() {
            self.world.restore(&snapshot, &[])?;
        }
        self.tick = tick;
        (0..missed).try_for_each(|_| self.advance())
    }
}

/// Plays with each click arriving this many ticks late, and gives the state hash at the end.
fn play(delay: u32) -> Result<u64> {
    let mut game = Game::new()?;
    while game.tick < 300 {
        if let Some(&(tick, point)) = CLICKS.iter().find(|click| click.0 + delay == game.tick) {
            game.receive(tick, point)?;
        }
        game.advance()?;
    }
    println!("Clicks {delay:2} ticks late: the player ends at {:.2}", game.world.agent(game.player)?.position());
    Ok(game.world.state_hash())
}

fn main() -> Result {
    let hashes = [play(0)?, play(4)?, play(12)?];
    println!("State hashes: {hashes:016x?}");
    Ok(())
}

#[test]
fn late_clicks_give_the_same_world() {
    assert_eq!(play(0).unwrap(), play(12).unwrap());
}
