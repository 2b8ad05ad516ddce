track.count: Clip {number} of {most}
track.title: "Follow the music: {name}"
track.title_plain: Follow the music
track.title_plane: Follow the mood of the music
track.how: While the music plays, keep moving the dot to show what it expresses at that moment.
track.axis: "{name}, from {low} to {high}"
track.ready: Press Start when you are ready.
track.warm_up: "Warm-up: find your position."
track.rating: Keep following the music.
track.paused: Paused. The music will go on from just before this point.
track.start: Start
track.pause: Pause
track.resume: Go on
track.keys_move: move the dot
track.low: Not at all
track.high: Very much
track.arousal_name: energy
track.arousal_low: Calm, sleepy
track.arousal_high: Exciting, active
track.valence_name: mood
track.valence_low: Negative, sad
track.valence_high: Positive, happy
track.stored: Where you hold the dot while the music plays, ten times a second.
