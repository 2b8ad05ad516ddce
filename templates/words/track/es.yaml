# Spanish. Model-translated from en.yaml: have a native speaker check it before a study.
track.count: Fragmento {number} de {most}
track.title: "Siga la música: {name}"
track.title_plain: Siga la música
track.title_plane: Siga el ánimo de la música
track.how: Mientras suena la música, mueva el punto para indicar lo que expresa en cada momento.
track.axis: "{name}, de {low} a {high}"
track.ready: Pulse Empezar cuando quiera.
track.warm_up: "Calentamiento: busque su posición."
track.rating: Continúe siguiendo la música.
track.paused: En pausa. La música seguirá desde un poco antes de este punto.
track.start: Empezar
track.pause: Pausa
track.resume: Reanudar
track.keys_move: mueven el punto
track.low: Nada
track.high: Mucho
track.arousal_name: energía
track.arousal_low: Tranquila, soñolienta
track.arousal_high: Estimulante, activa
track.valence_name: ánimo
track.valence_low: Negativa, triste
track.valence_high: Positiva, alegre
track.stored: Dónde mantiene el punto mientras suena la música, diez veces por segundo.
