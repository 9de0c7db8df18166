//! The names that a text reads and assigns.

use std::collections::BTreeSet;

use super::{Expression, Kind, Name, Namespace};

impl Expression {
    /// The queries, variables and context values that it reads anywhere, even in a branch that never
    /// runs or after a `->`. Each is a [full name](Self::full_name). Temps are left out.
    ///
    /// ```
    /// let expression = molang::parse("t.a = Q.Speed * v.dir.x; v.total = v.total + t.a;")?;
    /// assert!(expression.reads().iter().eq(["query.speed", "variable.dir.x", "variable.total"]));
    /// assert!(expression.writes().iter().eq(["variable.total"]));
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn reads(&self) -> BTreeSet<String> {
        self.used_names(Use::Read)
    }

    /// The variables that it assigns anywhere, with `=` or as the variable of a `for_each`.
    pub fn writes(&self) -> BTreeSet<String> {
        self.used_names(Use::Write)
    }

    /// A name in lower case, with its namespace spelt out: `variable.pos.x` for `V.Pos.x`.
    pub fn full_name(&self, name: Name) -> String {
        [name.namespace.prefix(), self.path(name)].concat()
    }

    fn used_names(&self, wanted: Use) -> BTreeSet<String> {
        use Namespace::{Context, Host, Query, Variable};
        let mut uses = vec![Use::Read; self.nodes.len()];
        for node in &self.nodes {
            if let Kind::Assign(target, _) | Kind::ForEach(target, ..) = node.kind {
                uses[target.index()] = Use::Write;
            }
        }
        let nodes = self.nodes.iter().zip(uses).filter(|&(_, own)| own == wanted);
        nodes
            .filter_map(|(node, _)| node.kind.name())
            .filter(|name| matches!(name.namespace, Query | Host | Variable | Context))
            .map(|name| self.full_name(name))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read,
    Write,
}
