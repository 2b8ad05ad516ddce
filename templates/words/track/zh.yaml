# Simplified Chinese. Model-translated from en.yaml: have a native speaker check it before a study.
track.count: 第 {number} 段，共 {most} 段
track.title: 跟随音乐：{name}
track.title_plain: 跟随音乐
track.title_plane: 跟随音乐的情绪
track.how: 音乐播放时，请不断移动圆点，表示音乐此刻所表达的情绪。
track.axis: "{name}，从{low}到{high}"
track.ready: 准备好后请按“开始”。
track.warm_up: 热身：请找到合适的位置。
track.rating: 请继续跟随音乐。
track.paused: 已暂停。音乐将从稍早的位置继续播放。
track.start: 开始
track.pause: 暂停
track.resume: 继续
track.keys_move: 移动圆点
track.low: 完全不
track.high: 非常
track.arousal_name: 活力
track.arousal_low: 平静、困倦
track.arousal_high: 激动、活跃
track.valence_name: 情绪
track.valence_low: 消极、悲伤
track.valence_high: 积极、快乐
track.stored: 音乐播放时圆点的位置，每秒记录十次。
