site_name: Game dynamic programming
theme:
  name: material
  font: false
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light }
