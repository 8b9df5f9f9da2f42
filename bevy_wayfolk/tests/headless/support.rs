//! An app with files in memory, a log to read, and a clock in the test's hands.

use std::fmt::Debug;
use std::path::Path;
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::ecs::system::RunSystemOnce;
use bevy::log::tracing_subscriber;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::wayfolk::grid::{Grid, GridSettings};

pub const STEP: Duration = Duration::from_millis(25);
pub const WEST: Vec3 = vec3(-6.0, 0.0, 0.0);
pub const EAST: Vec3 = vec3(6.0, 0.0, 0.0);

static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct LogWriter;

impl std::io::Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        LOG.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// How many lines that any test has logged hold all of these words.
pub fn logged(words: &[&str]) -> usize {
    String::from_utf8_lossy(&LOG.lock().unwrap())
        .lines()
        .filter(|line| words.iter().all(|word| line.contains(word)))
        .count()
}

#[derive(Resource, Deref, DerefMut)]
struct Seen<E: Send + Sync + 'static>(Vec<E>);

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    files: Dir,
}

impl Game {
    pub fn new(plugin: WayfolkPlugin) -> Self {
        static LOGGER: Once = Once::new();
        LOGGER.call_once(|| tracing_subscriber::fmt().with_writer(|| LogWriter).with_ansi(false).init());
        let (mut app, files) = (App::new(), Dir::default());
        let root = files.clone();
        let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), plugin))
            .init_asset::<Mesh>()
            .insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        let mut game = Self { app, files };
        game.record::<MapChanged>().record::<Arrived>().record::<Failed>();
        game
    }

    /// A floor of 20 by 20 round the origin, once it is baked.
    pub fn on_floor() -> Self {
        let mut game = Self::new(default());
        game.block(LevelGeometry::Walkable, [20.0, 1.0, 20.0], [0.0, -0.5, 0.0]);
        game.await_map();
        game
    }

    /// The same with a wall between `WEST` and `EAST`, from z = -5 to 5.
    pub fn with_wall() -> Self {
        let mut game = Self::on_floor();
        game.block(LevelGeometry::Walkable, [1.0, 3.0, 10.0], [0.0, 1.5, 0.0]);
        game.await_map();
        game
    }

    pub fn block(&mut self, kind: impl Bundle, size: [f32; 3], at: [f32; 3]) -> Entity {
        let mesh = self.mesh(Cuboid::from_size(size.into()));
        self.spawn((kind, Mesh3d(mesh), Transform::from_translation(at.into())))
    }

    pub fn mesh(&mut self, shape: impl Into<Mesh>) -> Handle<Mesh> {
        self.world_mut().resource_mut::<Assets<Mesh>>().add(shape)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// It walks 4 units a second.
    pub fn agent(&mut self, at: Vec3, more: impl Bundle) -> Entity {
        let entity = self.spawn((Agent { speed: 4.0, ..default() }, Transform::from_translation(at)));
        self.entity(entity).insert(more).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.world().get(entity)
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<AgentState>(entity).unwrap().position()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.files.insert_asset(Path::new(name), contents.as_ref().to_vec());
    }

    /// Writes a file, and does what a file watcher then does.
    pub fn rewrite(&self, name: &'static str, contents: impl AsRef<[u8]>) {
        self.write(name, contents);
        self.world().resource::<AssetServer>().reload(name);
    }

    pub fn load<A: Asset>(&self, name: &'static str, contents: impl AsRef<[u8]>) -> Handle<A> {
        self.write(name, contents);
        self.world().resource::<AssetServer>().load(name)
    }

    pub fn record<E: Event + Clone>(&mut self) -> &mut Self {
        self.insert_resource(Seen::<E>(Vec::new()))
            .add_observer(|event: On<E>, mut seen: ResMut<Seen<E>>| seen.push(event.clone()));
        self
    }

    /// Those since the last call.
    pub fn events<E: Event>(&mut self) -> Vec<E> {
        std::mem::take(&mut self.world_mut().resource_mut::<Seen<E>>())
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    pub fn watch(&mut self, seconds: f32, mut check: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / STEP.as_secs_f32()).round() as u32 {
            self.update();
            check(self);
        }
    }

    /// For what other threads do. No game time passes.
    #[track_caller]
    pub fn wait(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while !is_done(self) {
            assert!(Instant::now() < deadline, "it never happened:\n{}", String::from_utf8_lossy(&LOG.lock().unwrap()));
            std::thread::sleep(Duration::from_millis(1));
            self.update();
        }
        self.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    }

    #[track_caller]
    pub fn await_map(&mut self) {
        self.events::<MapChanged>();
        self.wait(|game| !game.events::<MapChanged>().is_empty());
    }

    pub fn ask<R: 'static>(&mut self, question: impl Fn(&mut Paths) -> R + Send + Sync + 'static) -> R {
        self.world_mut().run_system_once(move |mut paths: Paths| question(&mut paths)).unwrap()
    }

    /// That of a complete path.
    pub fn distance(&mut self, from: Vec3, to: Vec3) -> Option<f32> {
        self.ask(move |paths| paths.find(from, to)).filter(|path| path.is_complete()).map(|path| path.length())
    }
}

pub fn grid(rows: &[&str], cell_size: f32) -> Grid {
    let walls: Vec<Vec<_>> = rows.iter().map(|row| row.chars().map(|cell| cell == '#').collect()).collect();
    Grid::from_rows(&GridSettings::cells(rows[0].len() as _, rows.len() as _).cell_size(cell_size), &walls).unwrap()
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_within<T: PartialOrd + Debug>(actual: Option<T>, range: std::ops::Range<T>) {
    assert!(actual.as_ref().is_some_and(|actual| range.contains(actual)), "{actual:?} is not in {range:?}");
}
