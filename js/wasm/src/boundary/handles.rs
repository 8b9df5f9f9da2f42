//! The objects that JavaScript holds by number. A request takes a share of each, so none is dropped while in use.

use std::any::Any;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use super::{Data, Fault, Result};

#[derive(Default)]
struct Table {
    slots: Vec<Option<Rc<dyn Any>>>,
    free: Vec<u32>,
}

thread_local!(static TABLE: RefCell<Table> = RefCell::default());

pub fn keep(object: impl Any) -> Data {
    let object: Option<Rc<dyn Any>> = Some(Rc::new(object));
    TABLE.with_borrow_mut(|Table { slots, free }| {
        let number = free.pop().unwrap_or_else(|| {
            slots.push(None);
            slots.len() as u32 - 1
        });
        slots[number as usize] = object;
        number.into()
    })
}

#[inline]
pub fn get<T: Any>(number: u32) -> Option<Rc<T>> {
    TABLE.with_borrow(|table| table.slots.get(number as usize)?.clone())?.downcast().ok()
}

#[unsafe(no_mangle)]
extern "C" fn release(number: u32) {
    let object = TABLE
        .with_borrow_mut(|Table { slots, free }| slots.get_mut(number as usize)?.take().inspect(|_| free.push(number)));
    drop(object);
}

pub fn read<T>(cell: &RefCell<T>) -> Result<Ref<'_, T>> {
    cell.try_borrow().map_err(|_| Fault::Busy)
}

pub fn write<T>(cell: &RefCell<T>) -> Result<RefMut<'_, T>> {
    cell.try_borrow_mut().map_err(|_| Fault::Busy)
}
