//! Well-known text, as a tree. proj4wkt keeps only what projects, and not the names that identify a system.

/// No real system nests half as deeply.
const DEEPEST: usize = 16;

/// `KEYWORD["value", 1, CHILD[...]]`
pub struct Node<'a> {
    pub keyword: &'a str,
    pub values: Vec<&'a str>,
    pub children: Vec<Self>,
}

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (keyword, mut rest) = text.split_once('[')?;
        Self::inside(keyword.trim(), &mut rest, 0)
    }

    /// Reads up to the bracket that closes this node.
    fn inside(keyword: &'a str, rest: &mut &'a str, depth: usize) -> Option<Self> {
        let mut node = Self { keyword, values: Vec::new(), children: Vec::new() };
        loop {
            let end = rest.find(['"', '[', ']', ','])?;
            let (word, mark) = (rest[..end].trim(), rest.as_bytes()[end]);
            *rest = &rest[end + 1..];
            match mark {
                b'"' => {
                    let (quoted, after) = rest.split_once('"')?;
                    node.values.push(quoted);
                    *rest = after;
                }
                b'[' if depth == DEEPEST => return None,
                b'[' => node.children.push(Self::inside(word, rest, depth + 1)?),
                _ => node.values.extend(Some(word).filter(|word| !word.is_empty())),
            }
            if mark == b']' {
                return Some(node);
            }
        }
    }

    pub fn name(&self) -> &'a str {
        self.values.first().copied().unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok()
    }

    pub fn child(&self, keyword: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.keyword == keyword)
    }

    /// The first at any depth, which may be this one.
    pub fn find(&self, keyword: &str) -> Option<&Self> {
        if self.keyword == keyword {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(keyword))
    }

    /// The system of x and y, without that of heights.
    pub fn horizontal(&self) -> Option<&Self> {
        let keywords = ["PROJCS", "PROJCRS", "GEOGCS", "GEOGCRS", "GEODCRS", "LOCAL_CS", "ENGCRS"];
        keywords.into_iter().find_map(|keyword| self.find(keyword))
    }

    pub fn epsg(&self) -> Option<u16> {
        let authority = self.child("AUTHORITY").or(self.child("ID"))?;
        authority.values.get(1).filter(|_| authority.name().eq_ignore_ascii_case("EPSG"))?.parse().ok()
    }

    /// In metres.
    pub fn linear_unit(&self) -> Option<f64> {
        let of_axis = || self.child("AXIS")?.child("LENGTHUNIT");
        self.child("UNIT").or(self.child("LENGTHUNIT")).or_else(of_axis)?.number(1).filter(|&unit| unit > 0.0)
    }

    /// A projection's parameters, with their names in lower case.
    pub fn parameters(&self) -> impl Iterator<Item = (String, f64)> {
        let parameters = self.children.iter().filter(|child| child.keyword == "PARAMETER");
        parameters.filter_map(|parameter| Some((parameter.name().to_lowercase(), parameter.number(1)?)))
    }
}

/// Leaves out every node of a kind that has no children.
pub fn without(text: &str, keyword: &str) -> String {
    let start = format!(",{keyword}[");
    let mut parts = text.split(&start);
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest))).collect()
}
