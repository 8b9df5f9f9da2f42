//! Blackboard values, to and from JavaScript's.

use wayfolk::{Blackboard, Value};

use super::{Argument, Data, Result};

/// Up to this, every whole number is a JavaScript number.
const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

pub fn value(argument: Argument) -> Result<Value> {
    Ok(match argument.data {
        Data::Null => Value::Null,
        Data::Bool(truth) => Value::Bool(*truth),
        Data::Number(number) if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER => {
            Value::Integer(*number as i64)
        }
        Data::Number(number) => Value::Number(if number.is_nan() { argument.number()? } else { *number }),
        Data::Text(text) => Value::Text((**text).into()),
        Data::Point(_) => Value::Vector(argument.point()?),
        Data::Agent(id) => Value::Entity(*id),
        Data::List(_) => Value::list(argument.each(value)?),
        Data::Record(_) => Value::Map(blackboard(argument)?.into()),
        _ => return Err(argument.wrong_type("a number, text, true, false, a point, an agent, an array or an object")),
    })
}

pub fn blackboard(argument: Argument) -> Result<Blackboard> {
    let mut blackboard = Blackboard::new();
    // One whose names are just x, y and z looks like a point.
    if let Data::Point(point) = argument.data {
        for (name, number) in ["x", "y", "z"].into_iter().zip(point.to_array()) {
            blackboard.set(name, value(Argument::new(name, &number.into()))?);
        }
        return Ok(blackboard);
    }
    for (name, entry) in argument.object()?.entries() {
        blackboard.set(name, value(entry)?);
    }
    Ok(blackboard)
}

impl From<&Value> for Data {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(truth) => (*truth).into(),
            Value::Text(text) => text.to_string().into(),
            Value::Vector(point) => (*point).into(),
            Value::Entity(id) => (*id).into(),
            Value::List(items) => Self::list_of(&**items),
            Value::Map(entries) => (&**entries).into(),
            other => other.as_number().into(),
        }
    }
}

impl From<&Blackboard> for Data {
    fn from(blackboard: &Blackboard) -> Self {
        Self::Record(blackboard.iter().map(|(name, value)| (name.to_owned().into(), value.into())).collect())
    }
}
