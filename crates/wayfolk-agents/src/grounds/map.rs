//! Sends each question to the host's map or to a layer.

use wayfolk_core::map::{CellNames, Costs, Features, Links, Marks};
use wayfolk_core::markup::{Explorer, explore_route};
use wayfolk_core::{Body, BodyError, DVec2, DVec3, Link, LinkId, Map, Outcome, Place, Traveler};

use super::layer::{Layer, Scratch};
use super::numbers::{AIR, GangwayId, deck_link, is_layered};

/// In a snapshot, the upper half of the name of a layer's cell.
const LAYERED_NAME: u64 = 0xffff_fffe;

pub(crate) struct Grounds<M: Map> {
    pub base: M,
    pub platforms: Option<Box<dyn Layer<M>>>,
    pub air: Option<Box<dyn Layer<M>>>,
}

impl<M: Map> Grounds<M> {
    pub fn new(base: M) -> Self {
        Self { base, platforms: None, air: None }
    }

    pub fn layers(&self) -> [Option<&dyn Layer<M>>; 2] {
        [self.platforms.as_deref(), self.air.as_deref()]
    }

    /// The one that answers for a body wherever it is.
    #[inline]
    fn layer_for(&self, body: Body) -> Option<&dyn Layer<M>> {
        if body.flies { self.air.as_deref() } else { self.platforms.as_deref() }
    }

    #[inline]
    fn layer_at(&self, place: Place) -> Option<&dyn Layer<M>> {
        match place.cell() {
            cell if !is_layered(cell) => None,
            AIR => self.air.as_deref(),
            _ => self.platforms.as_deref(),
        }
    }

    fn layer_of(&self, link: LinkId) -> Option<&dyn Layer<M>> {
        self.platforms.as_deref().filter(|_| GangwayId::of(link).is_some() || deck_link(link).is_some())
    }

    /// Whether a link may be entered just now, in a direction.
    pub fn lets_on(&self, link: LinkId, is_forward: bool) -> bool {
        self.layer_of(link).is_none_or(|layer| layer.lets_on(link, is_forward))
    }
}

impl<M: Map> Map for Grounds<M> {
    type Scratch = Scratch<M>;

    #[inline]
    fn default_body(&self) -> Body {
        self.base.default_body()
    }

    fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        if body.flies {
            return self.air.as_ref().map(drop).ok_or(BodyError::NoAirspace);
        }
        self.base.prepare(body)?;
        self.platforms.as_mut().map_or(Ok(()), |platforms| platforms.prepare(body))
    }

    fn check(&self, body: Body) -> Result<(), BodyError> {
        if body.flies { self.air.as_ref().map(drop).ok_or(BodyError::NoAirspace) } else { self.base.check(body) }
    }

    #[inline]
    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        match self.layer_for(traveler.body) {
            None => self.base.locate(traveler, point),
            Some(layer) => layer.locate(&self.base, traveler, point),
        }
    }

    fn nearest(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        match self.layer_for(traveler.body) {
            None => self.base.nearest(traveler, point),
            Some(layer) => layer.nearest(&self.base, traveler, point),
        }
    }

    fn plan(
        &self,
        scratch: &mut Scratch<M>,
        traveler: Traveler<'_>,
        from: Place,
        to: DVec3,
        route: &mut Vec<Place>,
    ) -> Outcome {
        scratch.last_plan = None;
        match self.layer_for(traveler.body) {
            None => self.base.plan(&mut scratch.base, traveler, from, to, route),
            Some(layer) => layer.plan(&self.base, scratch, traveler, (from, to), route),
        }
    }

    fn work(&self, scratch: &Scratch<M>) -> u64 {
        scratch.last_plan.map_or_else(|| self.base.work(&scratch.base), |(work, _)| work)
    }

    fn planned_cost(&self, scratch: &Scratch<M>) -> Option<f64> {
        scratch.last_plan.map_or_else(|| self.base.planned_cost(&scratch.base), |(_, cost)| cost)
    }

    #[inline]
    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        match self.layer_at(from) {
            None => self.base.slide(traveler, from, displacement),
            Some(layer) => layer.slide(traveler, from, displacement),
        }
    }

    #[inline]
    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        match self.layer_at(from) {
            None => self.base.is_clear(traveler, from, to),
            Some(layer) => layer.is_clear(traveler, from, to),
        }
    }

    #[inline]
    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        match self.layer_at(from) {
            None => self.base.cast(traveler, from, to),
            Some(layer) => layer.cast(traveler, from, to),
        }
    }

    #[inline]
    fn walls_near(
        &self,
        scratch: &mut Scratch<M>,
        traveler: Traveler<'_>,
        place: Place,
        range: f64,
        walls: &mut Vec<[DVec2; 2]>,
    ) {
        match self.layer_at(place) {
            None => self.base.walls_near(&mut scratch.base, traveler, place, range, walls),
            Some(layer) => layer.walls_near(scratch, traveler, place, range, walls),
        }
    }

    #[inline]
    fn revision(&self) -> u64 {
        self.base.revision()
    }

    #[inline]
    fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        self.base.distance(from, to)
    }

    #[inline]
    fn normal(&self, place: Place) -> Option<DVec3> {
        self.base.normal(place).filter(|_| self.layer_at(place).is_none())
    }

    #[inline]
    fn features(&self) -> Features<'_> {
        let mut features = self.base.features();
        if let Some(layer) = self.platforms.as_deref().or(self.air.as_deref()) {
            features.links = if self.platforms.is_some() { Some(self) } else { features.links };
            features.costs = features.costs.and(Some(self as &dyn Costs));
            features.cell_names = Some(self);
            features.moving_scenery = layer.occluder();
        }
        features
    }

    fn marks_mut(&mut self) -> Option<&mut dyn Marks> {
        self.base.marks_mut()
    }

    fn explore(
        &self,
        scratch: &mut Scratch<M>,
        traveler: Traveler<'_>,
        ends: (Place, DVec3),
        explorer: &mut dyn Explorer,
        route: &mut Vec<Place>,
    ) -> Outcome {
        scratch.last_plan = None;
        match self.layer_for(traveler.body) {
            None => self.base.explore(&mut scratch.base, traveler, ends, explorer, route),
            Some(_) => explore_route((self, scratch), traveler, ends, explorer, route),
        }
    }
}

impl<M: Map> Links for Grounds<M> {
    fn link(&self, id: LinkId) -> Option<Link> {
        self.layer_of(id).map_or_else(|| self.base.features().links?.link(id), |layer| layer.link(id))
    }

    fn can_cross(&self, traveler: Traveler<'_>, from: Place, to: Place) -> bool {
        match to.link().filter(|&link| self.layer_of(link).is_some()) {
            Some(link) => self.link(link).is_some(),
            None => self.base.features().links.is_some_and(|links| links.can_cross(traveler, from, to)),
        }
    }

    fn has_teleporters(&self) -> bool {
        self.base.features().links.is_some_and(Links::has_teleporters)
    }

    fn distance_to_teleporter(&self, from: DVec3) -> f64 {
        self.base.features().links.map_or(f64::INFINITY, |links| links.distance_to_teleporter(from))
    }
}

impl<M: Map> Costs for Grounds<M> {
    fn range(&self, traveler: Traveler<'_>) -> [f32; 2] {
        self.base.features().costs.filter(|_| !traveler.body.flies).map_or([1.0; 2], |costs| costs.range(traveler))
    }

    fn highest(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> f32 {
        match self.layer_at(from) {
            None => self.base.features().costs.map_or(1.0, |costs| costs.highest(traveler, from, to)),
            Some(layer) => layer.highest_cost(traveler, from, to),
        }
    }
}

impl<M: Map> CellNames for Grounds<M> {
    fn name_of(&self, body: Body, cell: u32) -> u64 {
        match self.base.features().cell_names {
            _ if is_layered(cell) => LAYERED_NAME << 32 | u64::from(cell),
            names => names.map_or(cell.into(), |names| names.name_of(body, cell)),
        }
    }

    fn cell_named(&self, body: Body, name: u64) -> u32 {
        let names = self.base.features().cell_names.filter(|_| name >> 32 != LAYERED_NAME);
        names.map_or(name as u32, |names| names.cell_named(body, name))
    }
}
