# French. Model-translated from en.yaml: have a native speaker check it before a study.
track.count: Extrait {number} sur {most}
track.title: "Suivez la musique : {name}"
track.title_plain: Suivez la musique
track.title_plane: Suivez l’humeur de la musique
track.how: Pendant la musique, déplacez le point pour montrer ce qu’elle exprime à chaque instant.
track.axis: "{name}, de {low} à {high}"
track.ready: Appuyez sur Démarrer quand vous le souhaitez.
track.warm_up: "Mise en route : trouvez votre position."
track.rating: Continuez à suivre la musique.
track.paused: En pause. La musique reprendra un peu avant cet endroit.
track.start: Démarrer
track.pause: Pause
track.resume: Reprendre
track.keys_move: déplacent le point
track.low: Pas du tout
track.high: Beaucoup
track.arousal_name: énergie
track.arousal_low: Calme, endormie
track.arousal_high: Excitante, active
track.valence_name: humeur
track.valence_low: Négative, triste
track.valence_high: Positive, joyeuse
track.stored: La position du point pendant la musique, dix fois par seconde.
