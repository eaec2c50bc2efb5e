# Two diagnoses that can occur together, a measurement with a unit, parameters, and codes for health records.
name: stones
version: 1.0.0
title: Kidney stones
parameters:
  stone_risk: {value: 0.2, adjustable: [0.01, 0.6], label: Risk of a stone}
  frail_age: {value: 90, adjustable: [60, 100], label: Frail from age}
variables:
  stone: {states: [no, yes], label: Stone}
  infection: {states: [no, yes], label: Infection}
  creatinine:
    {states: [normal, raised], cuts: [1.3], range: [0.1, 25], unit: mg/dL, parents: [stone], label: Creatinine}
diagnoses: {stone: [yes], infection: [yes]}
tests:
  blood: {reveals: [creatinine], cost: 0.01, label: Blood test}
facts:
  age: {type: number, unit: years, label: Age}
  asthma: {type: bool, label: Asthma}
rules:
  frail: {when: age >= frail_age, alert: Refer today.}
probabilities:
  stone: {table: {no: rest, yes: stone_risk}}
  infection: {table: {no: 0.7, yes: 0.3}}
  creatinine: {given: [stone], table: {no: {normal: 0.9, raised: 0.1}, yes: {normal: 0.4, raised: 0.6}}}
terminology:
  population: age >= 18
  findings:
    age: {patient: age}
    creatinine: {observation: ["loinc:2160-0"]}
    asthma: {condition: ["snomed:195967001"]}
