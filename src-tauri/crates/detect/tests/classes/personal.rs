use assent_detect::Class::{Contact, Financial, GovernmentId, Health, Location, Name};
use assent_detect::Scanner;

use crate::{check, check_fields};

#[test]
fn cards_and_accounts_need_a_check_digit_or_a_label() {
    check(
        Financial,
        &[
            "charge ⟨4539 1488 0343 6467⟩ 12/29",
            "⟨4539148803436467⟩",
            "4539 1488 0343 6468",
            "order 4539148803436467 has shipped",
            "Amex ⟨3714-496353-98423⟩, CVV ⟨1234⟩",
            "pay ⟨DE89 3704 0044 0532 0130 00⟩ BIC COBADEFF",
            "DE89 3704 0044 0532 0130 01",
            "routing number ⟨021000021⟩, account ⟨8830127744⟩",
            "sort code ⟨20-41-77⟩, account no. ⟨55779911⟩",
            "AWS account 883012774401",
        ],
    );
}

#[test]
fn government_ids_are_known_by_layout_and_check_digit() {
    let ids = [
        "536-90-4399",
        "912-70-4399",
        "JK 48 21 07 B",
        "6433435F",
        "2 55 08 14 168 025 38",
        "54362315K",
        "X2482300W",
        "RSSMRA85T10A562S",
        "85.07.30-033.28",
        "756.9217.0769.85",
        "811218-9876",
        "131052-308T",
        "780123/3539",
        "130-692-544",
        "390.533.447-05",
        "HEGG560427MVZRRL04",
        "15.834.966-3",
        "20-26756539-3",
        "2341 2341 2346",
        "ABCPD4821K",
        "11010519491231002X",
        "A131952898",
        "971013-1019902",
        "S2670485E",
    ];
    let cases = ids.map(|id| format!("I have ⟨{id}⟩ on file"));
    check(GovernmentId, &cases.each_ref().map(String::as_str));
    check(
        GovernmentId,
        &[
            "54362315A",
            "390.533.447-06",
            "123-45-6789",
            "000-12-3456",
            "part 536-90-4399",
            "sku,qty\n536-90-4399,2",
        ],
    );
}

#[test]
fn any_plausible_number_counts_after_the_name_of_a_document() {
    check(
        GovernmentId,
        &[
            "SSN: ⟨536904399⟩",
            "My passport number, as asked, is ⟨K4821073⟩.",
            "Steuer-ID: ⟨86 095 742 719⟩",
            "BSN ⟨482107346⟩",
            "driver's licence ⟨MORGA753116SM9IJ⟩",
            "| name | pesel |\n|---|---|\n| x | ⟨44051401359⟩ |",
            "The passport expires 2031-04-12.",
            "The passport fee for order 48210734 is due",
        ],
    );
}

#[test]
fn addresses_and_numbers_that_reach_somebody_are_contacts() {
    check(
        Contact,
        &[
            "Write to <⟨ana.ruiz+shop@posteo.de⟩>.",
            "to=⟨ana@partner.example⟩&cc='⟨o'neil@acme.dev⟩'",
            "⟨+49 151 4648 6716⟩ or ⟨(415) 867-2309⟩ or ⟨06 12 48 56 78⟩",
            "Tel.: ⟨030/4821073⟩",
            "call me on ⟨612 48 56 78⟩ tomorrow",
            "git@github.com:acme/app.git, noreply@acme.dev, user@example.com, icon@2x.png, react@18.2.0",
            "ssh deploy@web1.acme.dev",
            "2031-04-12T10:00:00+02:00 and 202-555-0143",
        ],
    );
}

#[test]
fn street_addresses_are_marked_to_their_end() {
    check(
        Location,
        &[
            "Send it to ⟨742 Alder Street, Apt. 4, Springfield, IL 62704⟩ by Friday.",
            "⟨14 Marlowe Close\nLeeds\nLS6 2QT⟩\nThanks",
            "Ich wohne in der ⟨Lindenstraße 12a, 10969 Berlin⟩.",
            "au ⟨12, rue de la Paix, 75002 Paris⟩",
            "en ⟨Calle de Alcalá, 48, 28014 Madrid⟩",
            "⟨Via Garibaldi 7, 10122 Torino⟩",
            "⟨Keizersgracht 221, 1016 DV Amsterdam⟩",
            "⟨ul. Długa 5, 00-238 Warszawa⟩",
            "住所：⟨東京都港区芝公園4丁目2-8⟩",
            "We sent 3 Pull Requests via GitHub 2 days ago",
        ],
    );
}

#[test]
fn exact_coordinates_are_locations() {
    check(
        Location,
        &[
            "meet at ⟨48.85837, 2.29448⟩",
            r#"{"lat": ⟨-33.8568⟩, "lng": ⟨151.2153⟩}"#,
            r#"⟨48°51'29"N 2°17'40"E⟩"#,
            "weights [0.48213, 0.29448] and 12.48213, 14.29448, 18.11873",
        ],
    );
}

#[test]
fn a_medical_term_counts_when_it_is_about_somebody() {
    check(
        Health,
        &[
            "She was diagnosed with ⟨multiple sclerosis⟩ last year.",
            "Refill ⟨sertraline⟩ 50 mg for the patient",
            "Started ⟨fosinopril⟩ 10 mg",
            "Mein Vater hat ⟨Bluthochdruck⟩.",
            "ICD-10: ⟨E11.9⟩",
            "MRN ⟨48210734⟩, blood pressure ⟨150/95⟩",
            "allergies: ⟨shellfish, latex⟩",
            "Find research papers on diabetes prevention",
            "Diagnosis: the cache was stale. Set the stroke width on my chart.",
        ],
    );
}

#[test]
fn names_are_found_by_lists_and_by_the_words_around_them() {
    check(
        Name,
        &[
            "Lunch with ⟨Priya Raghavan⟩ and ⟨Jan van der Meer⟩",
            "⟨Barbara Harding⟩ approved it",
            "Dear Ms. ⟨Okwuosa⟩,",
            "Ask ⟨Katrine⟩ about it",
            "From: ⟨Tevita Fonua⟩ <tf@posteo.de>",
            "⟨Tevita Fonua⟩, +64 21 482 1073",
            "follow up with ⟨patricia mendoza⟩",
            "id,last_name\n7,⟨Fonua⟩",
            "Run Jenkins and Cassandra in San Diego with Monte Carlo and the Alan Turing Institute",
            "Will Kubernetes restart it? Mark Complete when John Doe is gone.",
            "742 Maria Lopez Street",
        ],
    );
}

#[test]
fn fields_label_personal_data() {
    check_fields(
        Name,
        &[
            ("firstName", "⟨Tevita⟩"),
            ("name", "Quarterly Report"),
            ("file_name", "Tevita"),
            ("姓名", "⟨王小明⟩"),
        ],
    );
    check_fields(Contact, &[("mobile_number", "⟨4158672309⟩"), ("created", "4158672309")]);
    check_fields(
        Location,
        &[("latitude", "⟨48.8583⟩"), ("street", "⟨Am Markt 5⟩"), ("ip_address", "10.0.0.5")],
    );
    check_fields(GovernmentId, &[("customerSSN", "⟨536904399⟩"), ("sku", "536-90-4399")]);
    check_fields(Health, &[("diagnosis", "⟨acute sinusitis⟩"), ("condition", "used")]);
}

#[test]
fn two_spellings_of_a_value_are_equal() {
    let value = |text: &str| Scanner::default().scan(text, None).remove(0).value;
    assert_eq!(value("4539-1488-0343-6467"), value("4539148803436467"));
    assert_eq!(value("Ana@Posteo.DE"), value("ana%40posteo.de"));
    assert_eq!(value("+49 (0)151 4648-6716"), value("+4915146486716"));
}
