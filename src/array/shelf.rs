//! What the process keeps of its plans. Their keys hold floats, so only the sizes are hashed.

use std::collections::HashMap;
use std::sync::Arc;

use crate::catalogue::Shape;

/// Past this many, all are let go.
const MOST_PLANS: usize = 16384;
/// As when an activation's number changes at each step.
const MOST_ALIKE: usize = 256;

pub(crate) trait Key: Clone {
    fn shape(&self) -> Shape;
    fn is_same(&self, other: &Self) -> bool;
}

pub(crate) struct Shelf<K, T> {
    by_shape: HashMap<Shape, Vec<(K, Arc<T>)>>,
    count: usize,
}

impl<K, T> Default for Shelf<K, T> {
    fn default() -> Self {
        Self { by_shape: HashMap::new(), count: 0 }
    }
}

impl<K: Key, T> Shelf<K, T> {
    pub(crate) fn get(&self, key: &K) -> Option<Arc<T>> {
        let alike = self.by_shape.get(&key.shape())?;
        alike.iter().find(|(known, _)| known.is_same(key)).map(|(_, it)| it.clone())
    }

    pub(crate) fn put(&mut self, key: &K, value: T) -> Arc<T> {
        if self.count >= MOST_PLANS {
            *self = Self::default();
        }
        let (alike, value) = (self.by_shape.entry(key.shape()).or_default(), Arc::new(value));
        alike.insert(0, (key.clone(), value.clone()));
        alike.truncate(MOST_ALIKE);
        self.count += 1;
        value
    }
}
