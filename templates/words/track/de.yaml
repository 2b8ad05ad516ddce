# German. Model-translated from en.yaml: have a native speaker check it before a study.
track.count: Ausschnitt {number} von {most}
track.title: "Folgen Sie der Musik: {name}"
track.title_plain: Folgen Sie der Musik
track.title_plane: Folgen Sie der Stimmung der Musik
track.how: Bewegen Sie den Punkt, während die Musik spielt, sodass er zeigt, was sie gerade ausdrückt.
track.axis: "{name}, von {low} bis {high}"
track.ready: Drücken Sie auf Start, wenn Sie bereit sind.
track.warm_up: "Zum Einhören: Finden Sie Ihre Position."
track.rating: Folgen Sie weiter der Musik.
track.paused: Angehalten. Die Musik setzt kurz vor dieser Stelle wieder ein.
track.start: Start
track.pause: Pause
track.resume: Fortsetzen
track.keys_move: bewegen den Punkt
track.low: Gar nicht
track.high: Sehr
track.arousal_name: Energie
track.arousal_low: Ruhig, schläfrig
track.arousal_high: Aufregend, aktiv
track.valence_name: Stimmung
track.valence_low: Negativ, traurig
track.valence_high: Positiv, fröhlich
track.stored: Wo Sie den Punkt halten, während die Musik spielt, zehnmal pro Sekunde.
