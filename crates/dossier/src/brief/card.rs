//! A brief as plain text, without its quotations.

use super::Brief;

impl Brief {
    pub(crate) fn card(&self) -> Vec<String> {
        let domain = self.subject.home().map(|domain| format!(" ({domain})")).unwrap_or_default();
        let mut card = vec![format!("{}{domain}", self.subject.name), self.dateline.clone()];
        card.push(format!("Purpose: {}", self.purpose));
        card.extend(self.warning.clone());
        card.extend([String::new(), format!("{}{}", self.one_line.text, self.one_line.marks())]);
        let labels = self.sections.iter().flat_map(|it| &it.lines).map(|it| it.label.len());
        let width = labels.max().unwrap_or_default();
        for section in &self.sections {
            card.extend([String::new(), section.heading.to_owned()]);
            card.extend(section.lines.iter().map(|line| {
                let remark = line.remark.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
                format!("  {:width$}  {}{}{remark}", line.label, line.text, line.marks())
            }));
        }
        if !self.sources.is_empty() {
            card.extend([String::new(), "Sources".to_owned()]);
        }
        card.extend(
            self.sources
                .iter()
                .map(|it| format!("  [{}] {} ({})", it.number, it.source.url, it.particulars)),
        );
        card.extend([String::new(), self.notice.to_owned()]);
        card
    }
}
