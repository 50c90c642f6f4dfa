site_name: A manual
site_url: !ENV SITE_URL
theme:
  name: material
  font: false
  features: [navigation.instant, content.code.copy, content.code.annotate]
  palette:
    - { scheme: default, toggle: { icon: material/weather-night, name: Go dark } }
    - { scheme: slate, toggle: { icon: material/weather-sunny, name: Go light } }
