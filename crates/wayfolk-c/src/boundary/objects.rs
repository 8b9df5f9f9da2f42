//! The objects that the host holds by id. A call takes a share of each, so none is freed while it is in use.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError};

use super::{Error, Result, Status};

/// An index, and how many objects have had it, this one included. So zeros name nothing.
pub(crate) type Id = (u32, u32);

struct Table {
    slots: Vec<(u32, Option<Arc<dyn Any + Send + Sync>>)>,
    free: Vec<u32>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { slots: Vec::new(), free: Vec::new() });

/// The type of an id, and of the object that it names.
pub(crate) trait ObjectId: Copy {
    type Object: Any + Send + Sync;
    const NOUN: &str;

    fn from_parts(id: Id) -> Self;
    fn parts(self) -> Id;

    fn keep(object: Self::Object) -> Self {
        Self::share(Arc::new(object))
    }

    fn share(object: Arc<Self::Object>) -> Self {
        Self::from_parts(insert(object))
    }

    #[inline]
    fn get(self) -> Result<Arc<Self::Object>> {
        find(self.parts()).and_then(|object| object.downcast().ok()).ok_or_else(|| stale(Self::NOUN))
    }

    fn destroy(self) -> Result<()> {
        self.get().map(|_| remove(self.parts()))
    }
}

/// Makes a struct with an `index` and a `generation` the id of an object.
macro_rules! id_of {
    ($id:ty => $object:ty, $noun:literal) => {
        impl $crate::boundary::objects::ObjectId for $id {
            type Object = $object;
            const NOUN: &str = $noun;

            fn from_parts((index, generation): (u32, u32)) -> Self {
                Self { index, generation }
            }

            fn parts(self) -> (u32, u32) {
                (self.index, self.generation)
            }
        }
    };
}

pub(crate) use id_of;

fn insert(object: Arc<dyn Any + Send + Sync>) -> Id {
    let Table { slots, free } = &mut *TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let index = free.pop().unwrap_or_else(|| {
        slots.push((0, None));
        slots.len() as u32 - 1
    });
    let slot = &mut slots[index as usize];
    *slot = (slot.0 + 1, Some(object));
    (index, slot.0)
}

#[inline]
fn find((index, generation): Id) -> Option<Arc<dyn Any + Send + Sync>> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    table.slots.get(index as usize).filter(|slot| slot.0 == generation)?.1.clone()
}

pub(super) fn remove((index, generation): Id) {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let object = table.slots.get_mut(index as usize).filter(|slot| slot.0 == generation).and_then(|slot| slot.1.take());
    // A slot whose generations have run out is not used again.
    if object.is_some() && generation < u32::MAX {
        table.free.push(index);
    }
    // Freeing a large map must not hold up other threads.
    drop(table);
}

/// How many objects have ids that are yet to be destroyed. A leak checker misses those, since the library holds them.
#[cfg(not(feature = "javascript"))]
#[unsafe(no_mangle)]
pub extern "C" fn wayfolk_object_count() -> usize {
    TABLE.read().unwrap_or_else(PoisonError::into_inner).slots.iter().filter(|slot| slot.1.is_some()).count()
}

#[cold]
fn stale(noun: &str) -> Error {
    Error::new(Status::StaleId, ["this id names no ", noun, "; it may have been destroyed"].concat())
}

#[cold]
pub(crate) fn in_use(noun: &str) -> Error {
    Error::new(
        Status::InUse,
        ["this ", noun, " is in use, by the call that made this callback or by another thread"].concat(),
    )
}

/// Never waits, since the lock may be this thread's own.
#[inline]
pub(crate) fn lock<'a, T>(object: &'a Mutex<T>, noun: &str) -> Result<MutexGuard<'a, T>> {
    match object.try_lock() {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => Err(in_use(noun)),
    }
}
