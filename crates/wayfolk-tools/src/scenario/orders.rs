//! Reads an order, and what an agent faces.

use wayfolk::{Face, Formation, Order, Target};

use super::fields::{Field, Result, with};

/// Each order's key, and then those of its options.
const ORDERS: [&[&str]; 6] = [
    &["go_to", "formation", "spacing"],
    &["patrol", "pause", "back_and_forth"],
    &["wander", "radius", "pause"],
    &["follow", "distance", "interval"],
    &["flee", "distance"],
    &["idle"],
];

/// `find` gives the agent that a field names.
pub fn read_order(field: Field, find: &dyn Fn(Field) -> Result<Target>) -> Result<Order> {
    if field.text().is_ok_and(|text| text == "idle") {
        return Ok(Order::idle());
    }
    let one_order = || field.must_be("a table with exactly one of go_to, patrol, wander, follow, flee and idle");
    _ = field.entries().map_err(|_| one_order())?;
    let table = field.table(&[&ORDERS.concat()[..], &["face"]].concat())?;
    let subject = table.choice(&ORDERS, &one_order().message)?;
    let target = || if subject.is_text() { find(subject) } else { subject.point().map(Target::from) };
    let mut order = match subject.key {
        "go_to" => Order::go_to(subject.point()?),
        "patrol" => {
            let items = subject.items().ok_or_else(|| subject.must_be("a list of points"))?;
            Order::patrol(items.into_iter().map(Field::point).collect::<Result<Vec<_>>>()?)
        }
        "wander" => Order::wander(subject.point()?, table.required("radius")?.amount()?),
        "follow" => Order::follow(target()?),
        "flee" => Order::flee(target()?),
        _ if subject.flag()? => Order::idle(),
        _ => return Err(subject.must_be("true")),
    };
    if let Some(formation) = table.get("formation") {
        let name = formation.one_of(&Formation::ALL.map(Formation::name))?;
        order = Formation::named(name).into_iter().fold(order, Order::formation);
        order = with(order, table.optional("spacing", Field::amount)?, Order::spacing);
    } else if let Some(spacing) = table.get("spacing") {
        return Err(spacing.must_be("given a `formation`"));
    }
    if let Some(pause) = table.get("pause") {
        order = match pause.items().as_deref() {
            Some(&[least, most]) if subject.key == "wander" => order.pause_between(least.amount()?, most.amount()?),
            _ => order.pause(pause.amount()?),
        };
    }
    if table.optional("back_and_forth", Field::flag)? == Some(true) {
        order = order.back_and_forth();
    }
    if let Some(face) = table.get("face") {
        order = order.face(read_face(face, find)?);
    }
    order = with(order, table.optional("distance", Field::amount)?, Order::distance);
    Ok(with(order, table.optional("interval", Field::amount)?, Order::interval))
}

/// An agent's name, a point, or a heading in degrees.
pub fn read_face(field: Field, find: &dyn Fn(Field) -> Result<Target>) -> Result<Face> {
    if field.is_text() {
        find(field).map(Face::from)
    } else if field.items().is_some() {
        field.point().map(Face::from)
    } else {
        let degrees = field.number().map_err(|_| field.must_be("an agent's name, a point, or a heading in degrees"))?;
        Ok(Face::Heading(degrees.to_radians()))
    }
}

pub enum Instruction {
    Order(Order),
    /// Entries to set.
    Blackboard(wayfolk::Blackboard),
}

/// A change's `order` or `blackboard`.
pub fn read_instruction(field: Field, target: &dyn Fn(Field) -> Result<Target>) -> Result<Instruction> {
    Ok(if field.key == "order" {
        Instruction::Order(read_order(field, target)?)
    } else {
        Instruction::Blackboard(field.blackboard()?)
    })
}
