//! Reads an `[[agent]]` table: one agent, or a group of like ones.

use wayfolk::behavior::steering::Replanning;
use wayfolk::{
    AgentDef, Avoidance, Blackboard, Body, DVec3, Discovery, Explanation, Face, Filter, NavMesh, Order, Schedule,
    Target, Traveler,
};

use super::areas::Areas;
use super::changes::read_corners;
use super::fields::{Fault, Field, Result, Span, Table, with};
use super::marks::read_discovery;
use super::orders::{read_face, read_order};
use super::teams::Teams;
use crate::ScenarioMap;
use crate::map::MapOptions;

const KEYS: &[&str] = &[
    "name",
    "at",
    "count",
    "spread",
    "radius",
    "height",
    "speed",
    "heading",
    "face",
    "turn_rate",
    "turn_radius",
    "avoid",
    "priority",
    "acceleration",
    "order",
    "schedule",
    "phase",
    "tree",
    "replanning",
    "arrive_radius",
    "target",
    "team",
    "watches",
    "think_interval",
    "sense_interval",
    "sight_range",
    "field_of_view",
    "eye_height",
    "hearing_range",
    "blackboard",
    "color",
    "forbid",
    "costs",
    "slope",
    "slope_penalty",
    "discover",
    "flies",
    "altitude",
    "inside",
];

/// An `[[agent]]` table. What names other agents is read once they exist.
pub struct Group<'a> {
    table: Table<'a>,
    radius: Option<f64>,
    height: Option<f64>,
    filter: Filter,
    /// The door keys of single members, each with the member's number.
    own_keys: Vec<(u32, &'a str)>,
    team: Option<u8>,
    watches: Vec<u8>,
    /// The default, for a table with no `avoid`.
    avoidance: Avoidance,
    discovery: Option<Discovery>,
    /// The fields of its `discover` that name marks' values.
    pub sought: Vec<Field<'a>>,
    pub flies: bool,
    pub name: String,
    /// Where to point if the name is at fault.
    pub span: Span,
    /// Where the first members stand. It has one point, unless `at` is a list.
    pub starts: Vec<DVec3>,
    pub at_span: Span,
    /// `None` for a single agent, whose name gets no number.
    pub count: Option<u32>,
    pub spread: f64,
    pub color: Option<u32>,
    /// The name of its tree's file.
    pub tree: Option<&'a str>,
    pub replanning: Option<Replanning>,
    /// The phase of its schedule that it starts in.
    pub phase: Option<&'a str>,
    pub blackboard: Blackboard,
}

impl<'a> Group<'a> {
    /// Its size is that of `[map]`, unless it states its own.
    pub fn read(field: Field<'a>, number: usize, map: &MapOptions, areas: &Areas, teams: &Teams) -> Result<Self> {
        let table = field.table(KEYS)?;
        let at = table.required("at")?;
        let listed = at.points().transpose()?;
        if let Some(count) = table.get("count").filter(|_| listed.is_some()) {
            return Err(count.must_be("left out, since `at` has a point for each member"));
        }
        let count = table.optional("count", |count| count.whole_number(1, u32::MAX.into()))?;
        let (discovery, sought) = table.optional("discover", read_discovery)?.unzip();
        let mut filter = with(areas.filter(&table)?, table.optional("slope", read_slope)?, Filter::max_slope);
        filter = with(filter, table.optional("slope_penalty", Field::amount)?, Filter::slope_penalty);
        let flies = table.optional("flies", Field::flag)?.unwrap_or(false);
        if let Some(field) = table.get("altitude").or(table.get("inside")).filter(|_| !flies) {
            return Err(Fault::new(&field.span(), format!("`{}` needs `flies = true`", field.key)));
        }
        if let Some([least, most]) = table.optional("altitude", read_band)? {
            filter = filter.altitude(least, most);
        }
        if let Some([corner, opposite]) = table.optional("inside", read_corners)? {
            filter = filter.inside(corner, opposite);
        }
        let watches = table.get("watches").into_iter().flat_map(Field::one_or_more);
        let group = Self {
            own_keys: Vec::new(),
            team: table.optional("team", |team| teams.find(team))?,
            watches: watches.map(|team| teams.find(team)).collect::<Result<_>>()?,
            avoidance: Avoidance::Crowd,
            discovery,
            flies,
            sought: sought.unwrap_or_default(),
            name: table.optional("name", Field::text)?.map_or_else(|| format!("agent {number}"), str::to_owned),
            span: table.get("name").unwrap_or(field).span(),
            radius: table.optional("radius", Field::amount)?.or(map.radius.first().copied().map(f64::from)),
            height: table.optional("height", Field::positive)?.or(map.height.map(f64::from)),
            filter,
            at_span: at.span(),
            count: count.map(|count| count as u32).or(listed.as_ref().map(|points| points.len() as u32)),
            starts: listed.map_or_else(|| at.point().map(|point| vec![point]), Ok)?,
            spread: table.optional("spread", Field::amount)?.unwrap_or(0.0),
            color: table.optional("color", Field::color)?,
            tree: table.optional("tree", Field::file)?,
            replanning: table.optional("replanning", read_replanning)?,
            phase: table.optional("phase", Field::text)?,
            blackboard: table.optional("blackboard", Field::blackboard)?.unwrap_or_default(),
            table,
        };
        // Read once now, so that a mistake shows before a long bake and not after it.
        _ = group.definition(1, group.starts[0])?;
        group.face(|_| Ok(DVec3::ZERO.into()))?;
        group.order(|_| Ok(DVec3::ZERO.into()))?;
        group.schedule(|_| Ok(DVec3::ZERO.into()))?;
        if let Some((field, phase)) = group.table.get("phase").zip(group.phase) {
            if !group.phases().any(|own| own == phase) {
                return Err(Fault::unknown(&field.span(), "phase", phase, group.phases()));
            } else if group.table.get("order").is_some() {
                return Err(Fault::new(&field.span(), "an agent starts with an `order` or in a `phase`, not both"));
            }
        }
        Ok(group)
    }

    pub fn phases(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.get("schedule").and_then(|field| field.entries().ok()).into_iter().flatten().map(|entry| entry.key)
    }

    pub fn schedule(&self, find: impl Fn(Field) -> Result<Target>) -> Result<Option<Schedule>> {
        self.table.optional("schedule", |field| {
            let entries = field.entries()?.map(|entry| Ok((entry.key, read_order(entry, &find)?)));
            Schedule::new(entries.collect::<Result<Vec<_>>>()?).map_err(|error| Fault::new(&field.span(), error))
        })
    }

    pub fn field(&self, key: &'a str) -> Option<Field<'a>> {
        self.table.get(key)
    }

    /// Gives a door key to the members that answer to its name, and says whether any does.
    pub fn give_key(&mut self, name: &'a str) -> bool {
        if name == self.name || self.field("team").is_some_and(|team| team.text().is_ok_and(|team| team == name)) {
            self.filter = self.filter.clone().key(name);
            return true;
        }
        let number = name.rsplit(' ').next().and_then(|number| number.parse().ok());
        let number = number.filter(|&n| (1..=self.count.unwrap_or(0)).contains(&n) && self.member_name(n) == name);
        self.own_keys.extend(number.map(|number| (number, name)));
        number.is_some()
    }

    /// Members are numbered from 1.
    pub fn member_name(&self, number: u32) -> String {
        if self.count.is_some() { format!("{} {number}", self.name) } else { self.name.clone() }
    }

    /// On a surface nobody avoids by default, and the map's slope and the areas' costs are each agent's own.
    pub fn adapt_to_surface(&mut self, map: &MapOptions, areas: &Areas) {
        let slope = map.slope.filter(|_| self.field("slope").is_none()).map(|slope| f64::from(slope).to_radians());
        let own = self.filter.costs().to_vec();
        let mut filter = with(self.filter.clone(), slope, Filter::max_slope);
        for (area, cost) in areas.costs.iter().map(|(&area, &cost)| (area, cost)).chain(own) {
            filter = filter.cost(area, cost);
        }
        self.filter = filter;
        self.avoidance = Avoidance::None;
    }

    /// The nearest point to `at` where a member can stand. The map must be prepared for its size.
    pub fn any_ground(&self, map: &impl ScenarioMap, at: DVec3) -> Option<DVec3> {
        let usual = map.default_body();
        let or_usual = |given: Option<f64>, usual| given.map_or(usual, |given| given as f32);
        let body = Body::new(or_usual(self.radius, usual.radius), or_usual(self.height, usual.height));
        let traveler = Traveler::new(body, &self.filter);
        // A view answers over a tile that is not loaded too.
        let on_view = || map.mesh()?.agent_view(traveler).ok()?.nearest(at);
        Some(map.nearest(traveler, at).or_else(on_view)?.point())
    }

    /// That of the member with this number.
    pub fn definition(&self, number: u32, at: DVec3) -> Result<AgentDef> {
        let table = &self.table;
        let own_keys = self.own_keys.iter().filter(|(holder, _)| *holder == number);
        let filter = own_keys.fold(self.filter.clone(), |filter, (_, key)| filter.key(key));
        let mut agent = AgentDef::at(at).filter(filter);
        agent = if self.flies { agent.flies() } else { agent };
        agent = agent.avoid(match table.optional("avoid", |avoid| avoid.one_of(&["crowd", "sidestep", "none"]))? {
            Some("none") => Avoidance::None,
            Some("sidestep") => Avoidance::sidestep(),
            Some(_) => Avoidance::Crowd,
            None => self.avoidance,
        });
        agent = with(agent, table.optional("turn_rate", Field::positive)?.map(f64::to_radians), AgentDef::turn_rate);
        if let Some(field) = table.get("turn_radius") {
            if field.amount()? > 0.0 && table.optional("avoid", Field::text)?.is_some_and(|avoid| avoid != "crowd") {
                return Err(Fault::new(&field.span(), "a vehicle with a `turn_radius` needs `avoid = \"crowd\"`"));
            }
            agent = agent.turn_radius(field.amount()?);
        }
        if let Some(team) = self.team {
            agent = agent.team(team);
        }
        agent = self.watches.iter().copied().fold(agent, AgentDef::watches);
        agent = with(agent, table.optional("think_interval", Field::amount)?, AgentDef::think_interval);
        agent = with(agent, table.optional("sense_interval", Field::amount)?, AgentDef::sense_interval);
        if let Some(discovery) = &self.discovery {
            agent = agent.discover(discovery.clone());
        }
        agent = agent.priority(table.optional("priority", |field| field.whole_number(0, 255))?.unwrap_or(0) as u8);
        agent = with(agent, table.optional("acceleration", Field::positive)?, AgentDef::acceleration);
        agent = with(agent, self.radius, |agent, radius| agent.radius(radius as f32));
        agent = with(agent, self.height, |agent, height| agent.height(height as f32));
        agent = with(agent, table.optional("speed", Field::amount)?, AgentDef::speed);
        agent = with(agent, table.optional("heading", Field::number)?.map(f64::to_radians), AgentDef::heading);
        agent = with(agent, table.optional("sight_range", Field::amount)?, AgentDef::sight_range);
        agent = with(agent, table.optional("eye_height", Field::amount)?, AgentDef::eye_height);
        agent = with(agent, table.optional("hearing_range", Field::amount)?, AgentDef::hearing_range);
        agent = with(agent, table.optional("arrive_radius", Field::amount)?, AgentDef::arrive_radius);
        let field_of_view = table.optional("field_of_view", Field::amount)?;
        Ok(with(agent, field_of_view.map(f64::to_radians), AgentDef::field_of_view))
    }

    /// Why a body of its size cannot stand at a point.
    pub fn why_unplaced(&self, mesh: &NavMesh, at: DVec3) -> Option<Explanation> {
        let or_own = |size: Option<f64>, own| size.map_or(own, |size| size as f32);
        let body = Body::new(or_own(self.radius, mesh.body().radius), or_own(self.height, mesh.body().height));
        mesh.agent_view(body).ok()?.with_filter(&self.filter).why_at(at)
    }

    /// What it faces. `find` gives the agent that a field names.
    pub fn face(&self, find: impl Fn(Field) -> Result<Target>) -> Result<Option<Face>> {
        self.table.optional("face", |field| read_face(field, &find))
    }

    /// The first order, with its place. `find` gives the agent that a field names.
    pub fn order(&self, find: impl Fn(Field) -> Result<Target>) -> Result<Option<(Order, Span)>> {
        self.table.optional("order", |field| Ok((read_order(field, &find)?, field.span())))
    }
}

fn read_band(field: Field) -> Result<[f64; 2]> {
    match field.items().as_deref() {
        Some(&[least, most]) if least.amount()? <= most.amount()? => Ok([least.amount()?, most.amount()?]),
        _ => Err(field.must_be("the least height above the ground and the most, as in [2, 6]")),
    }
}

fn read_slope(field: Field) -> Result<f64> {
    let degrees = field.number().ok().filter(|degrees| (0.0..=180.0).contains(degrees));
    degrees.map(f64::to_radians).ok_or_else(|| field.must_be("from 0 to 180 degrees"))
}

fn read_replanning(field: Field) -> Result<Replanning> {
    const KEYS: [&str; 3] = ["max_age", "target_move_distance", "retry_after"];
    let table = field.table(&KEYS)?;
    let mut options = Replanning::default();
    let Replanning { max_age, target_move_distance, retry_after, .. } = &mut options;
    for (key, option) in KEYS.into_iter().zip([max_age, target_move_distance, retry_after]) {
        *option = table.optional(key, Field::amount)?.unwrap_or(*option);
    }
    Ok(options)
}
