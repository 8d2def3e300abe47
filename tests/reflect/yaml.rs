//! Just enough YAML for SPIRV-Reflect's files, which other readers refuse: they have anchors that
//! are used before their definition, and stray commas.

use std::collections::HashMap;

/// A mapping with its nested keys flattened. The first of a key counts.
#[derive(Default)]
pub struct Record {
    values: HashMap<String, String>,
    lists: HashMap<String, Vec<String>>,
}

/// The anchored records by anchor, and the record `module`.
pub struct Document(HashMap<String, Record>);

impl Document {
    pub fn parse(text: &str) -> Document {
        let mut records: HashMap<String, Record> = HashMap::new();
        let (mut anchor, mut list) = (String::new(), String::new());
        for line in text.lines() {
            let content = line.split(" #").next().unwrap().trim();
            if let Some(name) = content.strip_prefix("- &") {
                anchor = name.into();
            } else if !line.starts_with(' ') {
                anchor = content.trim_end_matches(':').into();
            } else if let Some(name) = content.strip_prefix("- *") {
                let lists = &mut records.entry(anchor.clone()).or_default().lists;
                lists.entry(list.clone()).or_default().push(name.into());
            } else if let Some((key, value)) = content.trim_start_matches("- ").split_once(':') {
                let record = records.entry(anchor.clone()).or_default();
                let value = value.trim().trim_matches(['"', '*']);
                record.values.entry(key.into()).or_insert(value.into());
                if key == "constant_id" {
                    record.lists.entry(key.into()).or_default().push(value.into());
                }
                list = key.into();
            }
        }
        Document(records)
    }

    pub fn get(&self, anchor: &str) -> &Record {
        &self.0[anchor]
    }

    pub fn items(&self, record: &Record, key: &str) -> Vec<&Record> {
        record.list(key).iter().map(|anchor| self.get(anchor)).collect()
    }
}

impl Record {
    pub fn text(&self, key: &str) -> &str {
        &self.values[key]
    }

    pub fn list(&self, key: &str) -> &[String] {
        self.lists.get(key).map_or(&[], Vec::as_slice)
    }

    /// All the numbers in a value, such as `{ dims_count: 2, dims: [4,3,], stride: 16 }`.
    pub fn numbers(&self, key: &str) -> Vec<u64> {
        let parts = self.text(key).split(|letter: char| !letter.is_ascii_digit());
        parts.filter_map(|digits| digits.parse().ok()).collect()
    }

    pub fn number(&self, key: &str) -> u64 {
        self.numbers(key)[0]
    }
}
