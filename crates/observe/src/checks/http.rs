//! `http`

use record::check::Http;
use verdict::words::quoted;

use super::timeout;
use crate::observation::{Answer, Evidence, Observe};
use crate::web::{Fetcher, Redirects};
use crate::{Context, Error, document, not_blank};

impl Observe for (&Http, &Context) {
    fn claim(&self) -> String {
        let Http { url, status, contains, .. } = self.0;
        let status = status.map_or("2xx".to_owned(), |status| status.to_string());
        let text = contains.as_ref().map_or(String::new(), |text| format!(" and {}", quoted(text)));
        format!("{url} answers with {status}{text}")
    }

    fn observe(&self, evidence: &mut Evidence) -> Result<Answer, Error> {
        let (check, context) = *self;
        evidence.set("url", check.url.as_str());
        if check.status.is_some_and(|status| !(100..600).contains(&status)) {
            return Err(Error::Invalid("--status must be from 100 to 599".to_owned()));
        }
        let wanted =
            check.contains.as_deref().map(|text| not_blank("--contains", text)).transpose()?;
        let redirects = if matches!(check.status, Some(300..400)) {
            Redirects::Stop
        } else {
            Redirects::Follow
        };
        let reply =
            Fetcher::new(context.reach).get(&check.url, redirects, timeout(check.timeout)?)?;
        let status = reply.status;
        evidence.set("final_url", reply.url.as_str());
        evidence.set("http_status", status);
        if !check.status.map_or(reply.is_success(), |wanted| wanted == status) {
            return Ok(Answer::NotFound(format!("the status is {status}")));
        }
        let Some(wanted) = wanted else {
            return Ok(Answer::Found(format!("the status is {status}")));
        };

        evidence.set("contains", wanted);
        let declared = reply.charset.clone();
        let readings = document::decode(&reply.bytes()?, declared.as_deref(), wanted)?;
        let holds =
            readings.iter().any(|reading| reading.text.contains(&wanted.replace("\r\n", "\n")));
        Ok(Answer::of(
            holds,
            format!(
                "the status is {status}, and the body {} the text",
                if holds { "holds" } else { "lacks" }
            ),
        ))
    }
}
