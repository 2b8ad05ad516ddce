# Danish. Model-translated from en.yaml: have a native speaker check it before a study.
track.count: Klip {number} af {most}
track.title: "Følg musikken: {name}"
track.title_plain: Følg musikken
track.title_plane: Følg musikkens stemning
track.how: Flyt prikken, mens musikken spiller, så den viser, hvad musikken udtrykker lige nu.
track.axis: "{name}, fra {low} til {high}"
track.ready: Tryk på Start, når du er klar.
track.warm_up: "Opvarmning: find din placering."
track.rating: Bliv ved med at følge musikken.
track.paused: Sat på pause. Musikken fortsætter fra lidt før dette sted.
track.start: Start
track.pause: Pause
track.resume: Fortsæt
track.keys_move: flytter prikken
track.low: Slet ikke
track.high: I høj grad
track.arousal_name: energi
track.arousal_low: Rolig, søvnig
track.arousal_high: Spændende, aktiv
track.valence_name: stemning
track.valence_low: Negativ, trist
track.valence_high: Positiv, glad
track.stored: Hvor du holder prikken, mens musikken spiller, ti gange i sekundet.
