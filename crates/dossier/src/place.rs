//! Whether two ways of giving a head office mean one place. Nothing here knows where towns lie.

use crate::words;

/// Each has its code, and then its names.
const COUNTRIES: &str = "uk=uk|u k|gb|united kingdom|great britain|england|scotland|wales|northern ireland;\
    us=us|u s|usa|united states|united states of america;de=de|germany|deutschland;fr=fr|france;au=au|australia;\
    ca=ca|canada;nz=nz|new zealand;ie=ie|ireland;es=es|spain;pt=pt|portugal;it=it|italy;nl=nl|netherlands;\
    be=be|belgium;ch=ch|switzerland;at=at|austria;se=se|sweden;no=no|norway;dk=dk|denmark;fi=fi|finland;\
    pl=pl|poland;ee=ee|estonia;il=il|israel;in=in|india;jp=jp|japan;cn=cn|china;kr=kr|south korea;\
    br=br|brazil;mx=mx|mexico;za=za|south africa;ae=ae|uae|united arab emirates";
/// Each code begins with that of its country.
const STATES: &str = "\
    us/al=al|alabama;us/ak=ak|alaska;us/az=az|arizona;us/ar=ar|arkansas;us/ca=ca|california;us/co=co|colorado;\
    us/ct=ct|connecticut;us/de=de|delaware;us/fl=fl|florida;us/ga=ga|georgia;us/hi=hi|hawaii;us/id=id|idaho;\
    us/il=il|illinois;us/in=in|indiana;us/ia=ia|iowa;us/ks=ks|kansas;us/ky=ky|kentucky;us/la=la|louisiana;\
    us/me=me|maine;us/md=md|maryland;us/ma=ma|massachusetts;us/mi=mi|michigan;us/mn=mn|minnesota;\
    us/ms=ms|mississippi;us/mo=mo|missouri;us/mt=mt|montana;us/ne=ne|nebraska;us/nv=nv|nevada;\
    us/nh=nh|new hampshire;us/nj=nj|new jersey;us/nm=nm|new mexico;us/ny=ny|new york;us/nc=nc|north carolina;\
    us/nd=nd|north dakota;us/oh=oh|ohio;us/ok=ok|oklahoma;us/or=or|oregon;us/pa=pa|pennsylvania;\
    us/ri=ri|rhode island;us/sc=sc|south carolina;us/sd=sd|south dakota;us/tn=tn|tennessee;us/tx=tx|texas;\
    us/ut=ut|utah;us/vt=vt|vermont;us/va=va|virginia;us/wa=wa|washington;us/wv=wv|west virginia;\
    us/wi=wi|wisconsin;us/wy=wy|wyoming;\
    ca/on=on|ontario;ca/qc=qc|quebec;ca/bc=bc|british columbia;ca/ab=ab|alberta;ca/mb=mb|manitoba;\
    ca/sk=sk|saskatchewan;ca/ns=ns|nova scotia;ca/nb=nb|new brunswick;\
    au/nsw=nsw|new south wales;au/vic=vic|victoria;au/qld=qld|queensland;au/wa=wa|western australia;\
    au/sa=sa|south australia;au/tas=tas|tasmania";

pattern!(SURROUNDINGS = "^(?:the )?(?:greater |central )?|(?: bay| metropolitan| metro)? area$");

#[derive(Debug)]
pub(crate) struct Place {
    /// Or whatever is named first.
    town: String,
    regions: Vec<String>,
}

/// The codes of all that `name` may stand for.
fn codes(table: &'static str, name: &str) -> impl Iterator<Item = &'static str> {
    let all = table.split(';').filter_map(|entry| entry.split_once('='));
    all.filter(move |(_, names)| names.split('|').any(|it| it == name)).map(|(code, _)| code)
}

/// Whether one lies in the other, if that is known.
fn overlap(a: &str, b: &str) -> Option<bool> {
    let [x, y] = [a, b].map(|it| Vec::from_iter(codes(COUNTRIES, it).chain(codes(STATES, it))));
    let is_within = |x: &&str| y.iter().any(|y| x.starts_with(y) || y.starts_with(x));
    (a == b || (!x.is_empty() && !y.is_empty())).then(|| a == b || x.iter().any(is_within))
}

impl Place {
    pub(crate) fn of(value: &str) -> Self {
        let mut parts = value.split(',').map(|part| {
            match SURROUNDINGS.replace_all(&words::key(part), "").as_ref() {
                "nyc" | "new york city" => "new york".to_owned(),
                name => name.replacen("saint ", "st ", 1),
            }
        });
        Self { town: parts.next().unwrap_or_default(), regions: parts.collect() }
    }

    fn overlaps<'p>(&'p self, other: &'p Self) -> impl Iterator<Item = Option<bool>> + 'p {
        self.regions.iter().flat_map(|a| other.regions.iter().map(move |b| overlap(a, b)))
    }

    fn is_a_country(&self) -> bool {
        codes(COUNTRIES, &self.town).next().is_some()
    }

    fn may_lie_in(&self, other: &Self) -> bool {
        let known = Vec::from_iter(self.regions.iter().filter_map(|it| overlap(it, &other.town)));
        match known.is_empty() && other.is_a_country() {
            true => overlap(&self.town, &other.town) == Some(true) || !self.is_a_country(),
            false => known.contains(&true),
        }
    }

    /// Each bears the other out.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let is_bare = self.regions.is_empty() || other.regions.is_empty();
        self.town == other.town
            && !self.is_apart_from(other)
            && (is_bare || self.overlaps(other).any(|it| it == Some(true)))
    }

    /// Both cannot be true.
    pub(crate) fn is_apart_from(&self, other: &Self) -> bool {
        match self.town == other.town {
            true => self.overlaps(other).any(|it| it == Some(false)),
            false => !self.may_lie_in(other) && !other.may_lie_in(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_places_are_the_same_or_apart_or_may_be_either() {
        for (a, b, wanted) in [
            ("Leeds", "LEEDS, UK", "same"),
            ("PALO ALTO, CA", "Palo Alto, California, USA", "same"),
            ("Munich, DE", "Munich, Germany", "same"),
            ("St. Louis, Missouri", "Saint Louis", "same"),
            ("NYC", "New York, NY", "same"),
            ("the San Francisco Bay Area", "San Francisco, CA", "same"),
            ("Toronto, ON", "Toronto, Canada", "same"),
            ("Leeds, West Yorkshire", "Leeds, England", "either"),
            ("Newport, Gwent", "Newport, Shropshire", "either"),
            ("Austin, Texas", "the United States", "either"),
            ("Leeds", "United Kingdom", "either"),
            ("England", "UK", "either"),
            ("Cambridge, UK", "Cambridge, MA", "apart"),
            ("London, Ontario", "London, UK", "apart"),
            ("Portland, Maine", "Portland, Oregon", "apart"),
            ("York", "New York", "apart"),
            ("Leeds, UK", "York, UK", "apart"),
            ("Leeds, UK", "Germany", "apart"),
            ("France", "Germany", "apart"),
        ] {
            let (x, y) = (Place::of(a), Place::of(b));
            for (x, y) in [(&x, &y), (&y, &x)] {
                let found = (x.is_same_as(y), x.is_apart_from(y));
                assert_eq!(found, (wanted == "same", wanted == "apart"), "{a}: {b}");
            }
        }
    }
}
