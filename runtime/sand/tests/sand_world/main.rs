//! What must hold in every sand world. The suites in `suites/` show each rule by example.

mod caves;
mod damaged;
mod equalities;
mod random_world;
mod settling;
