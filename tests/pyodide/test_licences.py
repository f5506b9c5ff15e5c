"""What the page ships of other people's work comes with their notices."""

from sitebuild import licences


def test_every_shipped_package_has_the_text_of_its_licence():
    notices = dict([*licences.wheel_notices(), *licences.npm_notices()])
    assert len(notices) > 5
    assert [name for name, text in notices.items() if len(text) < 100] == []
