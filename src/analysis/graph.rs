//! Directed graphs over small numbers, which the analyses share.

use smallvec::SmallVec;

/// No node.
pub(crate) const ABSENT: u32 = u32::MAX;

/// A list of items for each node, all in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T = u32> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    pub(crate) fn with_capacity(nodes: usize) -> Lists<T> {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Lists { starts, items: Vec::with_capacity(2 * nodes) }
    }

    /// Groups items by their node, keeping their order.
    pub(crate) fn grouped(nodes: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Lists<T> {
        let mut starts = vec![0; nodes + 2];
        let mut filler = None;
        for (node, item) in pairs.clone() {
            starts[node as usize + 2] += 1;
            filler = Some(item);
        }
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut items = filler.map_or(Vec::new(), |item| vec![item; starts[nodes + 1] as usize]);
        for (node, item) in pairs {
            items[starts[node as usize + 1] as usize] = item;
            starts[node as usize + 1] += 1;
        }
        starts.pop();
        Lists { starts, items }
    }

    /// Adds an item to the list that is being built.
    pub(crate) fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// Ends the list that is being built.
    pub(crate) fn close(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn of(&self, node: u32) -> &[T] {
        self.span(node, node + 1)
    }

    /// The lists from `first` up to `end`, as one.
    #[inline]
    pub(crate) fn span(&self, first: u32, end: u32) -> &[T] {
        &self.items[self.starts[first as usize] as usize..self.starts[end as usize] as usize]
    }

    /// Each item with its node.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        (0..self.len() as u32).flat_map(|node| self.of(node).iter().map(move |item| (node, *item)))
    }
}

/// A step of a depth-first search.
#[derive(Clone, Copy)]
pub(crate) enum Visit {
    Enter { node: u32, parent: u32 },
    Leave(u32),
}

impl Lists {
    pub(crate) fn reversed(&self) -> Lists {
        Lists::grouped(self.len(), self.pairs().map(|(from, to)| (to, from)))
    }

    /// Searches depth first from each root in turn, taking a node's last edge first.
    pub(crate) fn search(
        &self,
        roots: impl IntoIterator<Item = u32>,
        mut visit: impl FnMut(Visit),
    ) {
        let mut seen = SmallVec::<[bool; 64]>::from_elem(false, self.len());
        let seen = &mut seen[..];
        let mut stack = SmallVec::<[(u32, &[u32]); 16]>::new();
        for root in roots {
            let mut next = Some((root, ABSENT));
            loop {
                if let Some((node, parent)) = next.take()
                    && !std::mem::replace(&mut seen[node as usize], true)
                {
                    visit(Visit::Enter { node, parent });
                    stack.push((node, self.of(node)));
                }
                let Some((node, edges)) = stack.last_mut() else { break };
                match edges.split_off_last() {
                    Some(target) => next = Some((*target, *node)),
                    None => {
                        visit(Visit::Leave(*node));
                        stack.pop();
                    }
                }
            }
        }
    }

    pub(crate) fn postorder(&self, roots: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.len());
        self.search(roots, |visit| {
            if let Visit::Leave(node) = visit {
                order.push(node);
            }
        });
        order
    }
}
