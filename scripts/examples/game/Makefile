# Bakes a game's terrain from bake.ini, and redoes only what a change affects. It is safe under make -j.
#
# Each stage runs from its own copy of its parameters, which is rewritten only if they differ. So editing one stage
# rebuilds from that stage on. out.deps lists the masks and other files that a stage read.

all: build/unreal/import.json build/view.png

build/valleys.tif: build/land.tif
build/scree.tif: build/valleys.tif
build/unreal/import.json build/view.png: build/scree.tif

# $(call stage,TOOL,LABEL,TARGET,OUTPUT)
define stage
build/$2.ini: bake.ini | build
	@$1 -c "$$$$PWD/bake.ini:$2" -P >$$@.new
	@if cmp -s $$@.new $$@; then rm $$@.new; else mv $$@.new $$@; fi

$3: build/$2.ini
	$1 -c build/$2.ini -p out.deps=build/$2.d $$(firstword $$(filter build/%.tif,$$^)) -o $(or $4,$3)
endef

$(eval $(call stage,tgen,land,build/land.tif))
$(eval $(call stage,terode,valleys,build/valleys.tif))
$(eval $(call stage,terode,scree,build/scree.tif))
$(eval $(call stage,tconv,unreal,build/unreal/import.json,build/unreal))
$(eval $(call stage,trender,view,build/view.png))

build:
	mkdir $@

clean:
	rm -rf build

.PHONY: all clean
-include $(wildcard build/*.d)
