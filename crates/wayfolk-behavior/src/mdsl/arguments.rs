//! Reads the lists in brackets: a function with its arguments, a name, or whole numbers.

use wayfolk_core::Value;

use super::tokens::{Token, Tokens};
use crate::TreeError;
use crate::definition::{Amount, Argument, CallSite, Role};
use crate::state::MAX_DRAWN;

impl<'a> Tokens<'a> {
    /// The items of the list that comes next. With no list there are none.
    pub fn list(&mut self) -> Result<Vec<Token<'a>>, TreeError> {
        let closer = match self.peek().text {
            "[" => "]",
            "(" => ")",
            _ => return Ok(Vec::new()),
        };
        self.take()?;
        let mut items = Vec::new();
        loop {
            let token = self.take()?;
            if token.text == closer {
                return Ok(items);
            }
            if token.is_end() || token.is_punctuation() {
                return Err(self.expected(&format!("an argument or `{closer}`"), &token));
            }
            items.push(token);
            if self.peek().text == "," {
                self.take()?;
            }
        }
    }

    /// The function and arguments that follow `keyword`.
    pub fn call(&mut self, keyword: &Token, role: Role) -> Result<CallSite, TreeError> {
        let items = self.list()?;
        let Some((name, arguments)) = items.split_first() else {
            return Err(self.error(&keyword.span, format!("`{}` needs a function's name in brackets", keyword.text)));
        };
        self.check_name(name)?;
        let arguments = arguments.iter().map(|token| self.argument(token)).collect::<Result<_, _>>()?;
        Ok(CallSite { name: name.text.into(), arguments, role, span: name.span.clone() })
    }

    /// The one name in the list that comes next, if there is a list.
    pub fn name(&mut self) -> Result<Option<Token<'a>>, TreeError> {
        match &self.list()?[..] {
            [] => Ok(None),
            [name] => self.check_name(name).map(|()| Some(name.clone())),
            [_, extra, ..] => Err(self.expected("only one name", extra)),
        }
    }

    /// A count, a range or nothing.
    pub fn amount(&mut self) -> Result<Amount, TreeError> {
        match &self.list()?[..] {
            [] => Ok(Amount::Endless),
            [only] => Ok(Amount::Exactly(self.whole_number(only)?)),
            [first, second] => {
                let (least, most) = (self.whole_number(first)?, self.whole_number(second)?);
                let span = first.span.start..second.span.end;
                match most.checked_sub(least) {
                    None => Err(self.error(&span, "a range starts with its lesser number")),
                    Some(0..=MAX_DRAWN) => Ok(Amount::Between(least, most)),
                    Some(_) => Err(self.error(&span, format!("the ends of a range differ by at most {MAX_DRAWN}"))),
                }
            }
            [_, _, extra, ..] => Err(self.expected("one number, or the two ends of a range", extra)),
        }
    }

    pub fn whole_number(&self, token: &Token) -> Result<u32, TreeError> {
        number(token.text)
            .filter(|&value| f64::from(value as u32) == value)
            .map(|value| value as u32)
            .ok_or_else(|| self.expected(&format!("a whole number from 0 to {}", u32::MAX), token))
    }

    fn check_name(&self, token: &Token) -> Result<(), TreeError> {
        match argument(token.text) {
            None => Ok(()),
            Some(_) => Err(self.expected("a name, with no quotes", token)),
        }
    }

    fn argument(&self, token: &Token) -> Result<Argument, TreeError> {
        match argument(token.text) {
            Some(Argument::Literal(Value::Number(value))) if !value.is_finite() => {
                Err(self.expected("a finite number", token))
            }
            Some(argument) => Ok(argument),
            None => Err(self.expected("a number, \"text\", true, false, null or $property", token)),
        }
    }
}

/// What `text` means as an argument. Anything else is a name.
fn argument(text: &str) -> Option<Argument> {
    if let Some(name) = text.strip_prefix('$')
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    {
        return Some(Argument::Property(name.into()));
    }
    Some(Argument::Literal(match text {
        "null" => Value::Null,
        "true" | "false" => Value::Bool(text == "true"),
        // Only the first escaped quote loses its backslash, as in mistreevous.
        _ if text.starts_with('"') => text[1..text.len() - 1].replacen("\\\"", "\"", 1).into(),
        _ => Value::Number(number(text)?),
    }))
}

fn number(text: &str) -> Option<f64> {
    // Rust would also read `inf` and `NaN`, which are fair names for a function.
    text.contains(|character: char| character.is_ascii_digit()).then(|| text.parse().ok())?
}
