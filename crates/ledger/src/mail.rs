//! Who sent an e-mail, when and about what.

use serde::Serialize;

use crate::Moment;
use crate::sources::SourceMetadata;

/// It is the sender's text, and untrusted like the rest.
#[derive(Clone, Debug, Serialize)]
pub struct Mail {
    pub sender: Option<String>,
    pub sent_at: Option<Moment>,
    pub subject: Option<String>,
}

impl SourceMetadata {
    /// `None` if it is no e-mail.
    pub(crate) fn mail(&self) -> Option<Mail> {
        let Self { sender, sent_at, subject, .. } = self.clone();
        (sender.is_some() || sent_at.is_some() || subject.is_some()).then_some(Mail {
            sender,
            sent_at,
            subject,
        })
    }

    /// The words by which whatever is from it can also be found. No search may lead to a source that
    /// gives orders.
    pub(crate) fn searched_headers(&self) -> String {
        let Some(mail) = self.mail().filter(|_| !self.gives_orders()) else { return String::new() };
        let date = mail.sent_at.and_then(|it| it.time()).map(|it| it.date());
        let date = date.map(|it| format!("{it} {} {}", it.day(), it.month()));
        Vec::from_iter([mail.sender, date, mail.subject].into_iter().flatten()).join("\n")
    }
}
