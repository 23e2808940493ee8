//! A connection's settings, as `psql` finds them: in the URL, then in the `PG*` variables, and for the
//! password in `~/.pgpass`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::Config;
use postgres::config::{Host, SslMode};

use super::tls::{Tls, Trust};
use crate::{Error, Fault, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const PORT: u16 = 5432;
/// The parameters that the client leaves to us.
const OURS: [&str; 5] = ["sslmode", "sslrootcert", "sslcert", "sslkey", "passfile"];

pub(super) struct Settings {
    pub(super) config: Config,
    pub(super) tls: Tls,
}

fn unfit(what: &'static str) -> Error {
    Error::unable(Fault::Setting(what))
}

impl Settings {
    pub(super) fn read(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let variable = |name: &str| variable(name).filter(|it| !it.is_empty());
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let pairs = query.split('&').filter(|it| !it.is_empty());
        let (ours, theirs): (Vec<_>, Vec<_>) =
            pairs.partition(|it| it.split_once('=').is_some_and(|it| OURS.contains(&it.0)));
        let ours = BTreeMap::from_iter(ours.into_iter().filter_map(|it| it.split_once('=')));
        let setting = |name: &str| {
            let given = ours.get(name).map(|it| percent_decode_str(it).decode_utf8_lossy().into());
            given.or_else(|| variable(&format!("PG{}", name.to_uppercase())))
        };
        let file = |name: &str, usual: &str| {
            let usual = || Some(PathBuf::from(variable("HOME")?).join(usual));
            setting(name).map(PathBuf::from).or_else(|| usual().filter(|it| it.exists()))
        };

        let mut config: Config = format!("{base}?{}", theirs.join("&")).parse()?;
        // The client gives a host that has no port the usual one, so the URL must be asked.
        let host = base.split('/').nth(2).and_then(|it| it.rsplit('@').next()).unwrap_or_default();
        if let Some(port) = variable("PGPORT")
            && !host.is_empty()
            && config.get_ports() == [PORT]
            && !host.ends_with(&format!(":{PORT}"))
        {
            let port: u16 = port.parse().map_err(|_| unfit("PGPORT is no port"))?;
            let end = base.find("://").unwrap_or_default() + 3;
            let end = base[end..].find('/').map_or(base.len(), |at| end + at);
            config =
                format!("{}:{port}{}?{}", &base[..end], &base[end..], theirs.join("&")).parse()?;
        }
        complete(&mut config, &variable)?;
        if config.get_password().is_none() {
            let filed = || {
                password_in(&std::fs::read_to_string(file("passfile", ".pgpass")?).ok()?, &config)
            };
            variable("PGPASSWORD").or_else(filed).map(|it| config.password(it));
        }

        let roots = file("sslrootcert", ".postgresql/root.crt");
        let is_system = roots.as_ref().is_some_and(|it| it.as_os_str() == "system");
        let roots = roots.filter(|_| !is_system);
        let usual = if is_system { "verify-full" } else { "prefer" };
        let (mode, trust) = match setting("sslmode").as_deref().unwrap_or(usual) {
            "disable" => (SslMode::Disable, Trust::Anyone),
            "allow" | "prefer" => (SslMode::Prefer, Trust::Anyone),
            "require" if roots.is_none() && !is_system => (SslMode::Require, Trust::Anyone),
            // Anyone can get a certificate from the system's authorities.
            "require" | "verify-ca" if roots.is_some() => (SslMode::Require, Trust::Issuer),
            "require" | "verify-ca" | "verify-full" => (SslMode::Require, Trust::IssuerAndName),
            _ => {
                return Err(unfit(
                    "sslmode is none of disable, prefer, require, verify-ca and verify-full",
                ));
            }
        };
        config.ssl_mode(mode);
        let identity = file("sslcert", ".postgresql/postgresql.crt")
            .zip(file("sslkey", ".postgresql/postgresql.key"));
        Ok(Self { config, tls: Tls { trust, roots, identity } })
    }
}

/// Gives `config` what it lacks.
fn complete(config: &mut Config, variable: &impl Fn(&str) -> Option<String>) -> Result<()> {
    if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
        let hosts = variable("PGHOST").unwrap_or_else(|| usual_host().to_owned());
        hosts.split(',').for_each(|host| _ = config.host(host));
    }
    let ports = variable("PGPORT").filter(|_| config.get_ports().is_empty());
    for port in ports.iter().flat_map(|it| it.split(',')) {
        config.port(port.parse().map_err(|_| unfit("PGPORT is no port"))?);
    }
    if config.get_user().is_none() {
        variable("PGUSER").map(|it| config.user(&it));
    }
    if config.get_dbname().is_none() {
        variable("PGDATABASE").map(|it| config.dbname(&it));
    }
    if config.get_options().is_none() {
        variable("PGOPTIONS").map(|it| config.options(&it));
    }
    if config.get_application_name().is_none() {
        config.application_name(variable("PGAPPNAME").as_deref().unwrap_or("onrecord"));
    }
    if config.get_connect_timeout().is_none() {
        let seconds = variable("PGCONNECT_TIMEOUT").and_then(|it| it.parse().ok());
        config.connect_timeout(
            seconds.filter(|it| *it > 0).map_or(CONNECT_TIMEOUT, Duration::from_secs),
        );
    }
    Ok(())
}

/// Where Linux's packages put the server's socket, if they have.
fn usual_host() -> &'static str {
    const SOCKETS: &str = "/var/run/postgresql";
    if std::path::Path::new(SOCKETS).is_dir() { SOCKETS } else { "localhost" }
}

/// A line is `host:port:database:user:password`, with `*` for any, and `\` before a `:` or a `\`.
fn password_in(file: &str, config: &Config) -> Option<String> {
    let host = match config.get_hosts().first() {
        Some(Host::Tcp(name)) => name,
        _ => "localhost",
    };
    let user = config.get_user().map(str::to_owned).or_else(|| std::env::var("USER").ok())?;
    let port = config.get_ports().first().unwrap_or(&PORT).to_string();
    let wanted = [host, &port, config.get_dbname().unwrap_or(&user), &user];
    file.lines().find_map(|line| {
        let (mut fields, mut chars) = (vec![String::new()], line.chars());
        while let Some(c) = chars.next() {
            match c {
                ':' => fields.push(String::new()),
                '\\' => fields.last_mut()?.extend(chars.next()),
                _ => fields.last_mut()?.push(c),
            }
        }
        let fits = fields.iter().zip(wanted).all(|(field, wanted)| field == "*" || field == wanted);
        fields.into_iter().nth(4).filter(|_| fits)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str, variables: &[(&str, &str)]) -> Result<Settings> {
        Settings::read(url, |name| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned()))
    }

    #[test]
    fn the_url_goes_before_the_variables() {
        let variables = [
            ("PGHOST", "h"),
            ("PGPORT", "7"),
            ("PGUSER", "u"),
            ("PGDATABASE", "d"),
            ("PGPASSWORD", "p"),
        ];
        for (url, expected) in [
            ("postgres://", "h 7 u d p"),
            ("postgres:///firm", "h 7 u firm p"),
            ("postgres://ana@db/firm?sslmode=require", "db 7 ana firm p"),
            ("postgresql://ana:s%40@db:5432", "db 5432 ana d s@"),
        ] {
            let config = read(url, &variables).unwrap().config;
            let [Host::Tcp(host)] = config.get_hosts() else { unreachable!() };
            let (user, name) = (config.get_user().unwrap(), config.get_dbname().unwrap());
            let password = str::from_utf8(config.get_password().unwrap()).unwrap();
            assert_eq!(
                format!("{host} {} {user} {name} {password}", config.get_ports()[0]),
                expected
            );
        }
    }

    #[test]
    fn each_mode_trusts_whom_psql_does() {
        for (query, trust) in [
            ("sslmode=require", Trust::Anyone),
            ("sslmode=require&sslrootcert=ca.pem", Trust::Issuer),
            ("sslmode=verify-ca", Trust::IssuerAndName),
            ("sslrootcert=system", Trust::IssuerAndName),
        ] {
            let Settings { config, tls } = read(&format!("postgres://db?{query}"), &[]).unwrap();
            assert_eq!((config.get_ssl_mode(), tls.trust), (SslMode::Require, trust), "{query}");
        }
        assert!(read("postgres://db", &[("PGSSLMODE", "verify")]).is_err());
    }

    #[test]
    fn the_first_line_that_fits_has_the_password() {
        let config = read("postgres://ana@db/firm", &[]).unwrap().config;
        let file = "# note\ndb:5432:other:ana:no\n*:*:firm:ana:a\\:b\n*:*:*:*:later";
        assert_eq!(password_in(file, &config).unwrap(), "a:b");
    }
}
