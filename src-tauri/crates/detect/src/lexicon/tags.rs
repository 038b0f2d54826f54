//! What a listed word may be.

bitflags::bitflags! {
    /// The headings of the word lists. A word has the tags of every section that lists it.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Tags: u32 {
        /// Begins a longer phrase. Set by the lexicon, not by a list.
        const PHRASE_START = 1;
        /// An everyday word: alone, it is no name.
        const COMMON = 1 << 1;
        const GIVEN = 1 << 2;
        const SURNAME = 1 << 3;
        /// A place, product or stock character that reads like a person.
        const NOT_A_PERSON = 1 << 4;
        /// Makes the name before it a thing's: "Institute", "algorithm".
        const THING = 1 << 5;
        /// Makes the name after it a thing's: "the", "San".
        const BEFORE_THING = 1 << 6;
        /// "Mrs", "Dr".
        const TITLE = 1 << 7;
        /// Usually followed by a name: "Dear", "patient", "regards".
        const BEFORE_PERSON = 1 << 8;
        /// Often followed by a name: "by", "with".
        const MAYBE_BEFORE_PERSON = 1 << 9;
        /// What people do: "said", "lives".
        const AFTER_PERSON = 1 << 10;
        /// Stays lower-case inside names and addresses: "van", "de".
        const PARTICLE = 1 << 11;
        const CONDITION = 1 << 12;
        const MEDICINE = 1 << 13;
        /// A health term or street type that often means something else: "stroke", "Drive".
        const VAGUE = 1 << 14;
        /// Shows that the text is about medicine.
        const CLINICAL = 1 << 15;
        /// Shows that the text is about somebody.
        const PERSONAL = 1 << 16;
        /// Shows that the text is about a subject in general.
        const GENERAL = 1 << 17;
        /// Ends a street's name.
        const STREET_LAST = 1 << 18;
        /// Begins a street's name.
        const STREET_FIRST = 1 << 19;
        /// A part of a building: "Apt", "Suite".
        const UNIT = 1 << 20;
        /// A state's postal code.
        const STATE = 1 << 21;
        /// Says that a number counts a thing: "order", "version".
        const SERIAL = 1 << 22;
        /// May follow a label without changing its sense: "number", "prod".
        const FILLER = 1 << 23;
        /// Links a label to its value in a sentence: "is", "lautet".
        const COPULA = 1 << 24;
        /// Shows that an account is a bank's.
        const BANKING = 1 << 25;
        /// Stands in for a value: "redacted", "your".
        const PLACEHOLDER = 1 << 26;
        /// The local part of an address that reaches no person.
        const ROBOT_MAILBOX = 1 << 27;
        /// A file ending that is not, or is hardly used as, a top-level domain.
        const FILE_ENDING = 1 << 28;
        /// Shows that numbers are about a place on the map.
        const GEOGRAPHIC = 1 << 29;
        /// Shows that the text is about one person's care.
        const CARE = 1 << 30;
    }
}

impl Tags {
    /// The words that start a check even in lower case.
    pub const TRIGGERS: Tags = Tags::GIVEN.union(Tags::CONDITION).union(Tags::MEDICINE);
}
